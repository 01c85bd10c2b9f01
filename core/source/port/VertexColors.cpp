#include "core/source/port/VertexColors.h"

#include "core/formats/image/Image.h"
#include "core/formats/image/Srgb.h"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>

namespace rigtailor::source {
namespace {

/// The size of one DXT block, so that each palette cell remains a uniform color after compression.
constexpr int cellSize = 4;

/// 8-bit sRGB at DXT's 5-6-5 precision, which limits a palette to 1024 by 1024 pixels.
using PaletteColor = std::array<std::uint8_t, 3>;

/// Returns null if `mesh` has no vertex colors, or only white ones.
const VertexAttribute* findVertexColors(const Mesh& mesh) {
    const auto found = std::ranges::find(mesh.attributes, "COLOR_0", &VertexAttribute::name);
    const bool isTinted = found != mesh.attributes.end() && found->components >= 3 &&
                          std::ranges::any_of(found->values, [](float value) { return value < 0.99F; });
    return isTinted ? &*found : nullptr;
}

bool isTextured(const Model& model, const MeshPart& part) {
    return part.material >= 0 &&
           (model.materials[part.material].texture >= 0 || !model.materials[part.material].textureFileName.empty());
}

bool hasVertexColoredPart(const Model& model, const Mesh& mesh, bool isPartTextured) {
    return findVertexColors(mesh) != nullptr && std::ranges::any_of(mesh.parts, [&](const MeshPart& part) {
               return isTextured(model, part) == isPartTextured;
           });
}

PaletteColor computeTriangleColor(const VertexAttribute& colors, std::span<const std::uint32_t> corners) {
    PaletteColor color{};
    for (size_t channel = 0; channel < color.size(); ++channel) {
        double sum = 0;
        for (const size_t vertex : corners) {
            sum += colors.values[vertex * colors.components + channel];
        }
        const double maxLevel = channel == 1 ? 63 : 31;
        color[channel] = std::lround(std::round(image::convertLinearToSrgb(sum / 3) * maxLevel) * 255 / maxLevel);
    }
    return color;
}

/// Appends a copy of `vertex` with the texture coordinates `uv`, and returns its index.
std::uint32_t duplicateVertex(Mesh& mesh, size_t vertex, const Vector2f& uv) {
    const auto appendCopy = [vertex](auto& values, size_t stride) {
        for (size_t offset = 0; offset < stride && !values.empty(); ++offset) {
            values.push_back(auto(values[vertex * stride + offset]));
        }
    };
    appendCopy(mesh.positions, 1);
    appendCopy(mesh.normals, 1);
    appendCopy(mesh.tangents, 1);
    appendCopy(mesh.skin.jointIndices, mesh.skin.influencesPerVertex);
    appendCopy(mesh.skin.weights, mesh.skin.influencesPerVertex);
    for (Morph& morph : mesh.morphs) {
        appendCopy(morph.positionDeltas, 1);
        appendCopy(morph.normalDeltas, 1);
        appendCopy(morph.tangentDeltas, 1);
    }
    for (VertexAttribute& attribute : mesh.attributes) {
        appendCopy(attribute.values, attribute.components);
    }
    mesh.uvs.push_back(uv);
    return mesh.uvs.size() - 1;
}

class PaletteBaker {
public:
    explicit PaletteBaker(const Model& source) : m_source(source), m_result(source) {}

    Model bake() && {
        visitTriangles([&](Mesh&, MeshPart&, size_t, const PaletteColor& color) { m_uvs[color]; });
        addPaletteTexture();
        std::map<std::tuple<const Mesh*, std::uint32_t, PaletteColor>, std::uint32_t> duplicates;
        visitTriangles([&](Mesh& mesh, MeshPart& part, size_t firstIndex, const PaletteColor& color) {
            mesh.uvs.resize(mesh.positions.size(), Vector2f::Zero());
            for (std::uint32_t& vertex : std::span(mesh.indices).subspan(firstIndex, 3)) {
                const auto [entry, isNew] = duplicates.try_emplace({&mesh, vertex, color});
                vertex = entry->second = isNew ? duplicateVertex(mesh, vertex, m_uvs[color]) : entry->second;
            }
            if (firstIndex == part.firstIndex) {
                part.material = getPaletteMaterial(part.material);
            }
        });
        return std::move(m_result);
    }

private:
    /// Calls `visit` with the result's mesh and part for each triangle that is baked.
    void visitTriangles(const auto& visit) {
        for (const auto& [sourceMesh, mesh] : std::views::zip(m_source.meshes, m_result.meshes)) {
            const VertexAttribute* colors = findVertexColors(sourceMesh);
            for (const auto& [sourcePart, part] : std::views::zip(sourceMesh.parts, mesh.parts)) {
                const size_t indexCount = colors == nullptr || isTextured(m_source, sourcePart) ? 0 : part.indexCount;
                for (size_t first = part.firstIndex; first < part.firstIndex + indexCount; first += 3) {
                    visit(mesh, part, first,
                          computeTriangleColor(*colors, std::span(sourceMesh.indices).subspan(first, 3)));
                }
            }
        }
    }

    void addPaletteTexture() {
        const size_t columnCount = std::bit_ceil(static_cast<size_t>(std::ceil(std::sqrt(m_uvs.size()))));
        const int size = static_cast<int>(columnCount) * cellSize;
        image::Image image{size, size, std::vector<std::uint8_t>(4UZ * size * size, 255)};
        for (size_t cell = 0; auto& [color, uv] : m_uvs) {
            const size_t left = cell % columnCount * cellSize;
            const size_t top = cell++ / columnCount * cellSize;
            uv = (Vector2f(left, top) + Vector2f::Constant(cellSize / 2.0F)) / size;
            for (int pixel = 0; pixel < cellSize * cellSize; ++pixel) {
                std::ranges::copy(color, &image.rgba[4 * ((top + pixel / cellSize) * size + left + pixel % cellSize)]);
            }
        }
        m_result.textures.push_back({"vertex_colors", image::encodePng(image)});
    }

    int getPaletteMaterial(int sourceMaterial) {
        const auto [entry, isNew] = m_materials.try_emplace(sourceMaterial, std::ssize(m_result.materials));
        if (isNew) {
            m_result.materials.push_back(sourceMaterial < 0 ? Material{.name = "vertex_colors"}
                                                            : m_source.materials[sourceMaterial]);
            m_result.materials.back().texture = static_cast<int>(m_source.textures.size());
        }
        return entry->second;
    }

    const Model& m_source;
    Model m_result;
    std::map<PaletteColor, Vector2f> m_uvs;
    std::map<int, int> m_materials;  ///< The result's material index by the source's.
};

}  // namespace

std::optional<Model> bakeVertexColors(const Model& model) {
    const auto needsPalette = [&](const Mesh& mesh) { return hasVertexColoredPart(model, mesh, false); };
    return std::ranges::any_of(model.meshes, needsPalette) ? std::optional(PaletteBaker(model).bake()) : std::nullopt;
}

bool hasTexturedVertexColors(const Model& model) {
    return std::ranges::any_of(model.meshes, [&](const Mesh& mesh) { return hasVertexColoredPart(model, mesh, true); });
}

}  // namespace rigtailor::source
