#pragma once

#include "core/model/Model.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <nlohmann/json_fwd.hpp>

#include <memory>

namespace rigtailor::test {

/// Builds a single-buffer glTF document independently of `writeGltf`. Values are addressed by JSON pointer.
class GltfBuilder {
public:
    GltfBuilder();
    GltfBuilder(GltfBuilder&&) noexcept;
    GltfBuilder& operator=(GltfBuilder&&) noexcept;
    ~GltfBuilder();

    /// Parses the JSON of the glTF or GLB file in `fileBytes`. The buffer is not loaded.
    static GltfBuilder fromFileJson(std::string_view fileBytes);

    /// Nodes 0 to 2 are the joints "base", "middle" and "tip" at Y = 0, 1 and 2. Node 3 is the mesh "strip", with two
    /// vertices per joint in accessor 0. The clip "bend" rotates "middle" by 90 degrees about Z.
    static GltfBuilder createSkinnedStrip();

    void setJson(const std::string& pointer, std::string_view json);
    void setJson(const std::string& pointer, int number);
    /// Removes the value at `pointer`, whose last token must be an object key.
    void eraseJson(const std::string& pointer);
    /// Returns the value at `pointer` as compact JSON, or an empty string if it is missing.
    std::string getJson(const std::string& pointer) const;

    int addView(std::string_view bytes);

    template <class Number>
    int addView(const std::vector<Number>& numbers) {
        return addView({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
    }

    /// Adds an accessor. `Number` is float or an 8- or 16-bit integer; `components` is 1 to 4, or 16.
    template <class Number = float>
    int addAccessor(int components, const std::vector<Number>& numbers, bool isNormalized = false) {
        const int integerType = (sizeof(Number) == 1 ? 5120 : 5122) + (std::is_unsigned_v<Number> ? 1 : 0);
        return appendAccessor(addView(numbers), std::is_integral_v<Number> ? integerType : 5126, components,
                              numbers.size() / components, isNormalized);
    }

    /// Stores the inverse of each `meshFromBone` transform in `skin`.
    void setInverseBindMatrices(int skin, const std::vector<Affine3f>& meshFromBone);
    void setAttribute(const std::string& name, int accessor) {
        setJson("/meshes/0/primitives/0/attributes/" + name, accessor);
    }

    /// Adds a channel to the first clip.
    void addChannel(int node, std::string_view path, const std::vector<float>& times, const std::vector<float>& values,
                    std::string_view interpolation = "LINEAR");
    std::string toGlb() const;
    Model readModel(Diagnostics* diagnostics = nullptr) const;
    /// Returns the glTF text. The buffer is embedded if `bufferUri` is empty.
    std::string toGltf(std::string_view bufferUri = {}) const;
    const std::string& buffer() const { return m_buffer; }

private:
    int appendAccessor(int view, int componentType, int components, size_t count, bool isNormalized);

    std::unique_ptr<nlohmann::json> m_json;
    std::string m_buffer;
};

/// Returns the JSON pointer of the first primitive followed by `suffix`.
std::string getPrimitivePointer(std::string_view suffix);

Result<Model> openGltf(const fs::path& path, Diagnostics* diagnostics = nullptr);
Result<Model> openGltfBytes(std::string bytes, Diagnostics* diagnostics = nullptr);

std::vector<Vector3f> computePosedVertices(const Model& model, const Pose& pose, int mesh = 0);

}  // namespace rigtailor::test

#define RT_COMPARE_POINT(actual, x, y, z) RT_COMPARE_NEAR(((actual) - Vector3f(x, y, z)).norm(), 0, 1e-4)
