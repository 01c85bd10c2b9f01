#pragma once

#include "core/formats/gltf/document/Accessors.h"

#include <functional>

namespace rigtailor::gltf {

/// Vertices that one or more primitives of a mesh use.
struct VertexBlock {
    const Primitive* primitive = nullptr;
    size_t first = 0;
    size_t count = 0;
};

/// The vertex ranges of a glTF mesh's primitives within the merged mesh.
struct VertexLayout {
    std::string meshName;
    SourceLocation location;
    std::vector<VertexBlock> blocks;
    size_t vertexCount = 0;
};

/// Returns a block's accessor index for one attribute, or -1.
using AccessorSelector = std::function<int(const VertexBlock&)>;

AccessorSelector selectAttribute(const std::string& name);

/// Concatenates one attribute over all blocks, `components` values per vertex; empty if no block has it. With
/// `padding`, an accessor may have fewer components, and missing values are `padding`; otherwise a missing block is 0.
Result<std::vector<float>> readVertexAttribute(const VertexLayout& layout, AccessorReader& accessors,
                                               const AccessorSelector& selectAccessor, int components,
                                               std::optional<float> padding = {});

}  // namespace rigtailor::gltf
