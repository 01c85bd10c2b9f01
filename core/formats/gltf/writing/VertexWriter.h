#pragma once

#include "core/formats/gltf/writing/BufferWriter.h"
#include "core/model/Mesh.h"

namespace rigtailor::gltf {

struct VertexRange {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    size_t size() const { return end - first; }

    template <class Value>
    std::span<const Value> sliceValues(const std::vector<Value>& values, size_t perVertex = 1) const {
        return std::span(values).subspan(first * perVertex, size() * perVertex);
    }
};

struct VertexOptions {
    std::span<const int> jointIndexOfBone;  ///< Empty to omit the weights.
    int minUvSetCount = 0;  ///< The UV sets that the materials need. A missing one is filled with zeros.
    bool hasNormals = true;
};

/// Writes the vertices of `mesh` in `range`, and returns a primitive with only `attributes` and `targets`.
json writeVertices(const Mesh& mesh, VertexRange range, const VertexOptions& options, BufferWriter& buffer);

}  // namespace rigtailor::gltf
