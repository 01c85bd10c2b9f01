#pragma once

#include <map>
#include <string>
#include <vector>

/// Builders for DMX test documents.
namespace rigtailor::test {

struct TestValue {
    enum Type { Element = 1, Int, Float, Bool, String, Time = 7, Vector2 = 9, Vector3, Quaternion = 13 };

    Type type = Int;
    std::vector<double> numbers;  ///< Numeric components or element indices. Times are in seconds.
    bool isArray = false;
    std::string text;  ///< The string value, or the only item of a string array.
};

struct TestElement {
    std::string type;
    std::string name;
    std::map<std::string, TestValue> attributes;
};

struct DmxBuilder {
    std::vector<TestElement> elements;

    /// Returns the new element's index, as a double for use in `TestValue::numbers`.
    double addElement(TestElement element);
    std::map<std::string, TestValue>& getAttributes(std::string_view name);

    /// Serializes in binary encoding `version`, or as keyvalues2 text if `version` is 0.
    std::string toBytes(int version) const;
};

/// Returns bones "hip" and "knee", a skinned square "skirt" under a translated node, and a three-frame clip "kick".
/// `isNewFormat` selects the attribute names and types of later model format versions.
DmxBuilder createKneeDmx(bool isNewFormat);

/// Adds the stereo delta state "smile" to an old-format `builder`. It offsets position 2 by 4 along X and tilts the
/// normal; that vertex has a right-side balance of 0.25.
void addSmileFlex(DmxBuilder& builder);

}  // namespace rigtailor::test
