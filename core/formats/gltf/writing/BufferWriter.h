#pragma once

#include "core/base/SharedBytes.h"
#include "core/formats/gltf/document/Structure.h"

namespace rigtailor::gltf {

/// Builds a document's single buffer, with its views and accessors. Every `add` function except `addImageView` returns
/// an accessor index. The JSON is formatted directly, because a clip library has tens of thousands of accessors.
class BufferWriter {
public:
    int addVertexAttribute(std::span<const float> numbers, int components);
    int addVertexJoints(std::span<const std::uint16_t> jointIndices);
    int addPositions(std::span<const Vector3f> points);
    /// Writes a sparse accessor if that is smaller than a dense one.
    int addMorphDeltas(std::span<const Vector3f> deltas);
    /// Writes `indices` relative to `firstVertex`, as 16-bit integers if they fit.
    int addIndices(std::span<const std::uint32_t> indices, std::uint32_t firstVertex);
    int addMatrices(std::span<const Affine3f> transforms);
    /// Equal `times` arrays share one accessor.
    int addKeyTimes(const std::vector<float>& times);
    int addKeyValues(std::span<const float> numbers, int components);
    int addBooleanKeyValues(std::span<const float> numbers);
    /// Refers to `bytes` without copying them.
    int addImageView(const SharedBytes& bytes);

    /// A multiple of 4.
    size_t getByteCount() const { return m_byteCount; }

    /// Returns the members "accessors" and "bufferViews" as JSON text, each preceded by a comma.
    std::string formatMembers() const;

    /// Returns the content of the buffer. Nothing may be added afterwards.
    std::vector<SharedBytes> takeChunks();

private:
    struct View {
        size_t byteOffset = 0;
        size_t byteLength = 0;
        int target = 0;
    };

    int addView(std::span<const std::byte> bytes, int target = 0);
    /// `extraMembers` is JSON text in which each member is preceded by a comma.
    int addAccessor(ViewOffset storage, ComponentType type, int components, size_t count,
                    std::string_view extraMembers = {});
    ViewOffset appendKeys(std::span<const float> numbers);
    void flushPendingBytes();

    std::vector<SharedBytes> m_chunks;
    std::string m_pendingBytes;  ///< Follows `m_chunks`.
    size_t m_byteCount = 0;
    std::vector<View> m_views;
    std::string m_accessorText;
    int m_accessorCount = 0;
    std::map<std::vector<float>, int> m_accessorOfTimes;
    int m_keysView = -1;
};

/// Reinterprets `vectors` as a flat array of floats.
template <int Size>
std::span<const float> toFloatSpan(std::span<const Eigen::Matrix<float, Size, 1>> vectors) {
    return {reinterpret_cast<const float*>(vectors.data()), vectors.size() * Size};
}

}  // namespace rigtailor::gltf
