#include "core/formats/gltf/writing/BufferWriter.h"

#include <format>
#include <limits>

namespace rigtailor::gltf {
namespace {

constexpr int vertexBufferTarget = 34962;
constexpr int indexBufferTarget = 34963;

/// Small views are joined into chunks of about this size, so that the buffer is never reallocated as a whole.
constexpr size_t bufferChunkBytes = 256 << 10;

std::string formatBounds(std::span<const Vector3f> points) {
    AlignedBox3f box;
    for (const Vector3f& point : points) {
        box.extend(point);
    }
    const Vector3d low = box.min().cast<double>();
    const Vector3d high = box.max().cast<double>();
    return std::format(R"(,"min":[{},{},{}],"max":[{},{},{}])", low.x(), low.y(), low.z(), high.x(), high.y(),
                       high.z());
}

}  // namespace

int BufferWriter::addVertexAttribute(std::span<const float> numbers, int components) {
    return addAccessor({addView(std::as_bytes(numbers), vertexBufferTarget)}, ComponentType::Float, components,
                       numbers.size() / components);
}

int BufferWriter::addVertexJoints(std::span<const std::uint16_t> jointIndices) {
    return addAccessor({addView(std::as_bytes(jointIndices), vertexBufferTarget)}, ComponentType::UnsignedShort, 4,
                       jointIndices.size() / 4);
}

int BufferWriter::addPositions(std::span<const Vector3f> points) {
    return addAccessor({addView(std::as_bytes(points), vertexBufferTarget)}, ComponentType::Float, 3, points.size(),
                       formatBounds(points));
}

int BufferWriter::addMorphDeltas(std::span<const Vector3f> deltas) {
    std::vector<std::uint32_t> nonZeroIndices;
    std::vector<Vector3f> values;
    for (std::uint32_t vertex = 0; vertex < deltas.size(); ++vertex) {
        // A sparse accessor may not be empty.
        if (vertex == 0 || deltas[vertex] != Vector3f::Zero()) {
            nonZeroIndices.push_back(vertex);
            values.push_back(deltas[vertex]);
        }
    }
    if (nonZeroIndices.size() * 2 > deltas.size()) {
        return addPositions(deltas);
    }
    const int indexView = addView(std::as_bytes(std::span(nonZeroIndices)));
    const int valueView = addView(std::as_bytes(std::span(values)));
    values.emplace_back(0, 0, 0);  // The bounds include the omitted values.
    return addAccessor({}, ComponentType::Float, 3, deltas.size(),
                       std::format(R"({},"sparse":{{"count":{},"indices":{{"bufferView":{},"componentType":{}}},)"
                                   R"("values":{{"bufferView":{}}}}})",
                                   formatBounds(values), nonZeroIndices.size(), indexView,
                                   std::to_underlying(ComponentType::UnsignedInt), valueView));
}

int BufferWriter::addIndices(std::span<const std::uint32_t> indices, std::uint32_t firstVertex) {
    const auto addTypedIndices = [&]<class Index>(std::vector<Index> stored, ComponentType type) {
        std::ranges::transform(indices, stored.begin(),
                               [&](std::uint32_t index) { return static_cast<Index>(index - firstVertex); });
        return addAccessor({addView(std::as_bytes(std::span(stored)), indexBufferTarget)}, type, 1, stored.size());
    };
    // The index type's maximum is reserved for primitive restart.
    return std::ranges::max(indices) - firstVertex < std::numeric_limits<std::uint16_t>::max()
               ? addTypedIndices(std::vector<std::uint16_t>(indices.size()), ComponentType::UnsignedShort)
               : addTypedIndices(std::vector<std::uint32_t>(indices.size()), ComponentType::UnsignedInt);
}

int BufferWriter::addMatrices(std::span<const Affine3f> transforms) {
    std::vector<Affine3f> stored(transforms.begin(), transforms.end());
    for (Affine3f& transform : stored) {
        transform.makeAffine();
    }
    return addAccessor({addView(std::as_bytes(std::span(stored)))}, ComponentType::Float, 16, stored.size());
}

int BufferWriter::addKeyTimes(const std::vector<float>& times) {
    const auto [entry, isNew] = m_accessorOfTimes.try_emplace(times);
    if (isNew) {
        entry->second =
            addAccessor(appendKeys(times), ComponentType::Float, 1, times.size(),
                        std::format(R"(,"min":[{}],"max":[{}])", double{times.front()}, double{times.back()}));
    }
    return entry->second;
}

int BufferWriter::addKeyValues(std::span<const float> numbers, int components) {
    return addAccessor(appendKeys(numbers), ComponentType::Float, components, numbers.size() / components);
}

int BufferWriter::addBooleanKeyValues(std::span<const float> numbers) {
    std::vector<std::byte> bytes(numbers.size());
    std::ranges::transform(numbers, bytes.begin(), [](float number) { return std::byte(number != 0); });
    return addAccessor({addView(bytes)}, ComponentType::UnsignedByte, 1, bytes.size());
}

int BufferWriter::addImageView(const SharedBytes& bytes) {
    flushPendingBytes();
    m_chunks.push_back(bytes);
    m_views.push_back({m_byteCount, bytes.size()});
    m_pendingBytes.assign(-bytes.size() % 4, '\0');
    m_byteCount += bytes.size() + m_pendingBytes.size();
    return static_cast<int>(m_views.size()) - 1;
}

std::string BufferWriter::formatMembers() const {
    std::string text = m_accessorText.empty() ? "" : R"(,"accessors":[)" + m_accessorText + "]";
    for (const auto& [index, view] : std::views::enumerate(m_views)) {
        text += std::format(R"({}{{"buffer":0,"byteOffset":{},"byteLength":{})",
                            index == 0 ? R"(,"bufferViews":[)" : ",", view.byteOffset, view.byteLength);
        text += view.target == 0 ? "}" : std::format(R"(,"target":{}}})", view.target);
    }
    return m_views.empty() ? text : text + "]";
}

std::vector<SharedBytes> BufferWriter::takeChunks() {
    flushPendingBytes();
    return std::move(m_chunks);
}

int BufferWriter::addView(std::span<const std::byte> bytes, int target) {
    const size_t paddingBytes = -bytes.size() % 4;
    if (m_pendingBytes.size() + bytes.size() + paddingBytes > m_pendingBytes.capacity()) {
        flushPendingBytes();
        m_pendingBytes.reserve(std::max(bytes.size() + paddingBytes, bufferChunkBytes));
    }
    m_pendingBytes.append(reinterpret_cast<const char*>(bytes.data()), bytes.size()).append(paddingBytes, '\0');
    m_views.push_back({m_byteCount, bytes.size(), target});
    m_byteCount += bytes.size() + paddingBytes;
    return static_cast<int>(m_views.size()) - 1;
}

int BufferWriter::addAccessor(ViewOffset storage, ComponentType type, int components, size_t count,
                              std::string_view extraMembers) {
    constexpr std::string_view vectorTypes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    m_accessorText += m_accessorCount == 0 ? "{" : ",{";
    if (storage.bufferView >= 0) {
        m_accessorText += std::format(R"("bufferView":{},"byteOffset":{},)", storage.bufferView, storage.byteOffset);
    }
    m_accessorText += std::format(R"("componentType":{},"count":{},"type":"{}"{}}})", std::to_underlying(type), count,
                                  components == 16 ? "MAT4" : vectorTypes[components - 1], extraMembers);
    return m_accessorCount++;
}

ViewOffset BufferWriter::appendKeys(std::span<const float> numbers) {
    // Clips have thousands of tracks, so consecutive tracks share a buffer view.
    const int newView = addView(std::as_bytes(numbers));
    if (m_keysView < 0 || m_keysView != newView - 1) {
        m_keysView = newView;
        return {newView};
    }
    m_views.pop_back();
    m_views.back().byteLength += numbers.size_bytes();
    return {m_keysView, m_views.back().byteLength - numbers.size_bytes()};
}

void BufferWriter::flushPendingBytes() {
    if (!m_pendingBytes.empty()) {
        m_chunks.emplace_back(std::exchange(m_pendingBytes, {}));
    }
}

}  // namespace rigtailor::gltf
