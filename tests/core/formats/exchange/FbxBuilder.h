#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rigtailor::test {

/// Formats one line of a Properties70 block.
std::string formatFbxProperty(std::string_view name, std::string_view values, std::string_view type = "",
                              std::string_view flags = "");
std::string formatFbxProperties(std::string_view properties);
std::string formatFbxArray(std::string_view name, const std::vector<double>& values);

struct BinaryFbxOptions {
    bool isBigEndian = false;
    bool isCompressed = false;
};

/// Converts the ASCII FBX file `text` to a binary file with the same records.
std::string convertFbxToBinary(std::string_view text, BinaryFbxOptions options = {});

/// Builds an FBX file, in meters and Y-up unless `settings` overrides that. Objects are referenced by ID.
class FbxBuilder {
public:
    explicit FbxBuilder(std::string settings = formatFbxProperty("UnitScaleFactor", "100"))
        : m_settings(std::move(settings)) {}

    /// Adds an object, connects it to `owner` (or to its `property`, if not empty) and returns the new ID.
    int addObject(std::string_view type, std::string_view name, std::string_view subclass, std::string_view body,
                  int owner, std::string_view property = {});
    void connectObjects(int from, int to, std::string_view property = {});

    int addNode(std::string_view name, int parent, std::string_view properties = {},
                std::string_view subclass = "LimbNode");

    /// Adds a unit square of two triangles in the XY plane. `layers` is appended to the geometry record.
    int addSquare(int nodeId, std::string_view layers = {});

    /// Binds `points` of `geometry` to `bone`, whose bind transform is a translation by `height` along Y.
    void addCluster(int geometry, int bone, double height, const std::vector<double>& points,
                    const std::vector<double>& weights);

    /// Adds a curve to the take "Move". `attributes` holds key flags and tangents; if empty, keys are linear.
    void addCurve(int target, std::string_view property, std::string_view component, const std::vector<double>& seconds,
                  const std::vector<double>& values, std::string_view attributes = {});

    /// Starts a new animation layer for subsequent curves, and returns its ID.
    int startLayer(std::string_view properties = {});

    std::string toAscii() const;
    std::string toBinary() const;

private:
    std::string m_settings;
    std::string m_objects;
    std::string m_connections;
    int m_lastId = 0;
    int m_stack = 0;
    int m_layer = 0;
    int m_skinnedGeometry = 0;
    int m_skin = 0;
};

/// Returns bones "Hip" and "Knee" (1 m above it), a square with its upper vertices weighted to the knee, a blend shape
/// "Bulge" and a material. Over one second the hip rotates 90 degrees about Z and the shape weight reaches 1.
FbxBuilder createSkinnedFbx();

}  // namespace rigtailor::test
