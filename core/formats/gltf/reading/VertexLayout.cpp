#include "core/formats/gltf/reading/VertexLayout.h"

#include "core/formats/gltf/document/GltfErrors.h"

namespace rigtailor::gltf {

AccessorSelector selectAttribute(const std::string& name) {
    return [name](const VertexBlock& block) { return findAccessor(block.primitive->attributes, name); };
}

Result<std::vector<float>> readVertexAttribute(const VertexLayout& layout, AccessorReader& accessors,
                                               const AccessorSelector& selectAccessor, int components,
                                               std::optional<float> padding) {
    RT_CHECK(accessors.consumeByteBudget(layout.blocks.size()));
    std::vector<float> gathered;
    for (const VertexBlock& block : layout.blocks) {
        const int accessor = selectAccessor(block);
        if (accessor < 0) {
            continue;
        }
        if (const size_t count = accessors.getElementCount(accessor); count != block.count) {
            return makeParseError(layout.location, "The mesh '{}' has {} vertices in a part, but {} in accessor {}",
                                  layout.meshName, block.count, count, accessor);
        }
        const int width = padding ? std::min(accessors.getComponentCount(accessor), components) : components;
        RT_TRY(std::vector<float> numbers, accessors.readFloats(accessor, width));
        if (block.count == layout.vertexCount && width == components) {
            return numbers;
        }
        if (gathered.empty()) {
            RT_CHECK(accessors.consumeByteBudget(layout.vertexCount * components));
            gathered.assign(layout.vertexCount * components, padding.value_or(0));
        }
        for (size_t vertex = 0; vertex < block.count; ++vertex) {
            std::copy_n(&numbers[vertex * width], width, &gathered[(block.first + vertex) * components]);
        }
    }
    return gathered;
}

}  // namespace rigtailor::gltf
