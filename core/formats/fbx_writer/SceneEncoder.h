#pragma once

#include "core/formats/fbx_writer/RecordEncoder.h"
#include "core/model/Model.h"

namespace rigtailor::fbx::writer {

using ObjectId = std::int64_t;
inline constexpr ObjectId sceneRootId = 0;
inline constexpr double centimetersPerMeter = 100;

/// A `RecordEncoder` with the entries of a Properties70 record.
class PropertyEncoder : public RecordEncoder {
public:
    void writeNumber(std::string_view name, double value) { writeRecord("P", name, "Number", "", "A", value); }
    void writeDouble(std::string_view name, double value) { writeRecord("P", name, "double", "Number", "", value); }
    void writeInteger(std::string_view name, int value) { writeRecord("P", name, "int", "Integer", "", value); }
    void writeEnum(std::string_view name, int value) { writeRecord("P", name, "enum", "", "", value); }
    void writeBool(std::string_view name, bool value) { writeRecord("P", name, "bool", "", "", value ? 1 : 0); }
    void writeTime(std::string_view name, std::int64_t ticks) { writeRecord("P", name, "KTime", "Time", "", ticks); }
    void writeText(std::string_view name, std::string_view text) { writeRecord("P", name, "KString", "", "", text); }
    void writeColor(std::string_view name, const Vector3f& color) {
        writeRecord("P", name, "Color", "", "A", Vector3d(color.cast<double>()));
    }
};

/// Encodes the children of the Objects record, and collects their connections and counts.
class SceneEncoder : public PropertyEncoder {
public:
    /// Starts an object, which the caller ends with `endRecord`. `type` must be a string literal.
    ObjectId beginObject(std::string_view type, std::string_view className, std::string_view name,
                         std::string_view subclass);

    /// Connects `source` to `destination`, or to its `property` if that is not empty.
    void connectObjects(ObjectId source, ObjectId destination, std::string_view property = {});

    /// Appends the records Definitions, Objects and Connections to `file`.
    void moveSectionsTo(RecordEncoder& file) &&;

private:
    RecordEncoder m_connections;
    std::map<std::string_view, int> m_objectCounts;
    ObjectId m_lastId = 1'000'000;
};

/// Returns `names` without duplicates and without the sequences that separate a name from its class.
std::vector<std::string> makeObjectNames(std::vector<std::string> names, std::string_view fallback);

/// Returns the result of `makeObjectNames` for the `name` members of `items`.
template <class Item>
std::vector<std::string> listObjectNames(const std::vector<Item>& items, std::string_view fallback) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Item& item : items) {
        names.push_back(item.name);
    }
    return makeObjectNames(std::move(names), fallback);
}

/// Returns the 16 column-major values of `transform`, with its translation in centimeters.
std::vector<double> toFileMatrix(const Affine3f& transform);

}  // namespace rigtailor::fbx::writer
