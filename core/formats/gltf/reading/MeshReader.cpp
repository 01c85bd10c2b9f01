#include "core/formats/gltf/reading/MeshReader.h"

#include "core/base/Limits.h"
#include "core/formats/gltf/document/Extras.h"
#include "core/formats/gltf/document/GltfErrors.h"
#include "core/formats/gltf/document/NodeTree.h"
#include "core/formats/gltf/reading/WeightReader.h"
#include "core/model/MeshSpace.h"

#include <nlohmann/json.hpp>

#include <numeric>

namespace rigtailor::gltf {
namespace {

/// Returns -1 unless `primitive` consists of triangles.
int findPositionAccessor(const Primitive& primitive) {
    return primitive.mode == PrimitiveMode::PointsOrLines ? -1 : findAccessor(primitive.attributes, "POSITION");
}

void appendTriangles(PrimitiveMode mode, std::span<const std::uint32_t> corners, size_t firstVertex,
                     std::vector<std::uint32_t>& indices) {
    const auto addTriangle = [&](size_t a, size_t b, size_t c) {
        for (const size_t corner : {a, b, c}) {
            indices.push_back(firstVertex + corners[corner]);
        }
    };
    for (size_t first = 0; first + 2 < corners.size(); first += mode == PrimitiveMode::Triangles ? 3 : 1) {
        if (mode == PrimitiveMode::Triangles) {
            addTriangle(first, first + 1, first + 2);
        } else if (mode == PrimitiveMode::TriangleFan) {
            addTriangle(first + 1, first + 2, 0);
        } else {
            addTriangle(first, first + 1 + first % 2, first + 2 - first % 2);
        }
    }
}

Status addPart(const Primitive& primitive, const VertexBlock& block, FormatDataPointer source,
               const SourceLocation& location, AccessorReader& accessors, Mesh& mesh) {
    std::vector<std::uint32_t> corners;
    if (primitive.indices >= 0) {
        RT_TRY(corners, accessors.readIndices(primitive.indices));
    } else {
        RT_CHECK(accessors.consumeByteBudget(block.count));
        corners.resize(block.count);
        std::iota(corners.begin(), corners.end(), 0);
    }
    if (const size_t maxIndex = corners.empty() ? 0 : std::ranges::max(corners); maxIndex >= block.count) {
        return makeParseError(location, "A triangle of the mesh '{}' uses vertex {}, but there are {}", mesh.name,
                              maxIndex, block.count);
    }
    const auto firstIndex = static_cast<std::uint32_t>(mesh.indices.size());
    RT_CHECK(accessors.consumeByteBudget(primitive.mode == PrimitiveMode::Triangles ? 0 : corners.size() * 2));
    if (firstIndex == 0) {
        mesh.indices.reserve(corners.size());
    }
    appendTriangles(primitive.mode, corners, block.first, mesh.indices);
    if (const auto count = static_cast<std::uint32_t>(mesh.indices.size() - firstIndex); count > 0) {
        mesh.parts.push_back({firstIndex, count, primitive.material, std::move(source)});
    }
    return {};
}

/// Primitives that differ only in their indices, as in VRM files, share their vertices.
Result<VertexLayout> readParts(const MeshDefinition& source, const json& definition,
                               const std::shared_ptr<const SourceFile>& file, const SourceLocation& location,
                               AccessorReader& accessors, Mesh& mesh) {
    VertexLayout layout{mesh.name, location};
    std::map<std::pair<AttributeMap, std::vector<AttributeMap>>, size_t> blockOfVertices;
    for (int index = 0; index < std::ssize(source.primitives); ++index) {
        const Primitive& primitive = source.primitives[index];
        RT_CHECK(accessors.consumeByteBudget(32 * (2 + primitive.attributes.size() + primitive.targets.size())));
        const int positions = findPositionAccessor(primitive);
        if (positions < 0 || accessors.getElementCount(positions) == 0) {
            continue;
        }
        const auto [block, isNew] =
            blockOfVertices.try_emplace({primitive.attributes, primitive.targets}, layout.blocks.size());
        if (isNew) {
            layout.blocks.push_back({&primitive, layout.vertexCount, accessors.getElementCount(positions)});
            layout.vertexCount += accessors.getElementCount(positions);
            RT_CHECK(checkLimit(limits::vertices, layout.vertexCount, location));
        }
        RT_CHECK(addPart(primitive, layout.blocks[block->second],
                         createSource(file, findItem(definition, {"primitives"}, index), index), location, accessors,
                         mesh));
    }
    mesh.indices.shrink_to_fit();
    return layout;
}

/// Some exporters write NaN for faces without UVs, and for the tangents of degenerate faces.
void zeroNonFiniteValues(std::span<float> numbers) {
    std::ranges::replace_if(numbers, [](float number) { return !std::isfinite(number); }, 0.0F);
}

Status readStandardAttributes(const VertexLayout& layout, AccessorReader& accessors, Mesh& mesh) {
    RT_TRY(std::vector<float> numbers, readVertexAttribute(layout, accessors, selectAttribute("POSITION"), 3));
    mesh.positions = toVectors<3>(numbers);
    RT_TRY(numbers, readVertexAttribute(layout, accessors, selectAttribute("NORMAL"), 3));
    mesh.normals = toVectors<3>(numbers);
    mesh.hasFlatNormals = numbers.empty();
    repairNormals(mesh);
    RT_TRY(numbers, readVertexAttribute(layout, accessors, selectAttribute("TEXCOORD_0"), 2));
    zeroNonFiniteValues(numbers);
    mesh.uvs = toVectors<2>(numbers);
    RT_TRY(numbers, readVertexAttribute(layout, accessors, selectAttribute("TANGENT"), 4, 0));
    zeroNonFiniteValues(numbers);
    mesh.tangents = toVectors<4>(numbers);
    return {};
}

Status readCustomAttributes(const VertexLayout& layout, AccessorReader& accessors, Mesh& mesh,
                            FeatureCounts& unreadFeatures) {
    constexpr std::string_view standardNames[] = {"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0"};
    std::map<std::string, int> widths;
    std::set<std::string> unreadDeltas;
    for (const VertexBlock& block : layout.blocks) {
        for (const auto& [name, accessor] : block.primitive->attributes) {
            if (accessor >= 0 && !std::ranges::contains(standardNames, name) && !name.starts_with("JOINTS_") &&
                !name.starts_with("WEIGHTS_")) {
                widths[name] = std::max(widths[name], accessors.getComponentCount(accessor));
            }
        }
        for (const auto& [name, accessor] : block.primitive->targets | std::views::join) {
            if (name != "POSITION" && name != "NORMAL" && name != "TANGENT") {
                unreadDeltas.insert(name);
            }
        }
    }
    if (!unreadDeltas.empty()) {
        unreadFeatures["morph target attribute"] += unreadDeltas.size();
    }
    for (const auto& [name, width] : widths) {
        if (width < 1 || width > 4) {
            ++unreadFeatures["vertex attribute"];
            continue;
        }
        const float padding = name.starts_with("COLOR_") ? 1 : 0;
        RT_TRY(auto values, readVertexAttribute(layout, accessors, selectAttribute(name), width, padding));
        zeroNonFiniteValues(values);
        mesh.attributes.push_back({name, width, std::move(values)});
    }
    return {};
}

std::span<const json> listMorphNames(const json& mesh) {
    const std::span<const json> names = listItems(mesh, {"extras", "targetNames"});
    // VRM 0 stores the names in the primitives.
    return names.empty() ? listItems(findItem(mesh, {"primitives"}, 0), {"extras", "targetNames"}) : names;
}

Status readMorphs(const VertexLayout& layout, std::span<const json> names, std::span<const float> weights,
                  AccessorReader& accessors, Mesh& mesh) {
    size_t count = 0;
    for (const VertexBlock& block : layout.blocks) {
        count = std::max(count, block.primitive->targets.size());
    }
    for (size_t index = 0; index < count; ++index) {
        const auto readDeltas = [&](const char* attribute) {
            const auto selectAccessor = [&](const VertexBlock& block) {
                const auto& targets = block.primitive->targets;
                return index < targets.size() ? findAccessor(targets[index], attribute) : -1;
            };
            return readVertexAttribute(layout, accessors, selectAccessor, 3);
        };
        RT_TRY(const std::vector<float> positions, readDeltas("POSITION"));
        RT_TRY(std::vector<float> normals, readDeltas("NORMAL"));
        RT_TRY(std::vector<float> tangents, readDeltas("TANGENT"));
        zeroNonFiniteValues(normals);
        zeroNonFiniteValues(tangents);
        const std::string name = index < names.size() ? getString(names[index], {}) : "";
        RT_CHECK(accessors.consumeByteBudget(name.size()));
        Morph morph{name.empty() ? std::format("morph_{}", index) : name, toVectors<3>(positions),
                    toVectors<3>(normals), index < weights.size() ? weights[index] : 0, toVectors<3>(tangents)};
        RT_CHECK(accessors.consumeByteBudget(layout.vertexCount * 3 - positions.size()));
        morph.positionDeltas.resize(layout.vertexCount, Vector3f::Zero());
        mesh.morphs.push_back(std::move(morph));
    }
    return {};
}

}  // namespace

std::uint64_t computeMinVertexCount(const Document& document, const MeshDefinition& mesh) {
    std::set<int> seen{-1};
    std::uint64_t count = 0;
    for (const Primitive& primitive : mesh.primitives) {
        const int positions = findPositionAccessor(primitive);
        count += seen.insert(positions).second ? document.gltf.accessors[positions].count : 0;
    }
    return count;
}

Result<Mesh> readMesh(const Document& document, const std::shared_ptr<const SourceFile>& file, int node, bool isBone,
                      AccessorReader& accessors, FeatureCounts& unreadFeatures) {
    const Node& object = document.gltf.nodes[node];
    const MeshDefinition& source = document.gltf.meshes[object.mesh];
    const json& nodeDefinition = findItem(*document.root, {"nodes"}, node);
    const json& definition = findItem(*document.root, {"meshes"}, object.mesh);
    RT_CHECK(accessors.consumeByteBudget(4 * findMember(definition, {"extras"}).dump().size()));
    Mesh mesh{.name = getNodeName(document, node),
              .properties = readProperties(nodeDefinition),
              .isHidden = file->tree.isHidden[node]};
    mesh.properties.merge(readProperties(definition));

    RT_TRY(const auto layout, readParts(source, definition, file, document.location, accessors, mesh));
    RT_CHECK(readStandardAttributes(layout, accessors, mesh));
    RT_CHECK(readCustomAttributes(layout, accessors, mesh, unreadFeatures));
    const std::vector<float>& morphWeights = object.weights.empty() ? source.weights : object.weights;
    RT_CHECK(readMorphs(layout, listMorphNames(definition), morphWeights, accessors, mesh));
    const auto origin = createSource<SourceMesh>(file, nodeDefinition, node);
    if (isBone) {
        origin->features.clear();
    }
    countExtensions(definition, origin->features);
    for (const Vector3f& position : mesh.positions) {
        origin->boundsInNode.extend(position);
    }
    mesh.formatData = origin;
    const size_t jointCount = object.skin >= 0 ? document.gltf.skins[object.skin].joints.size() : 0;
    if (jointCount > 0) {
        RT_CHECK(checkLimit(limits::bones, jointCount, document.location));
        RT_CHECK(accessors.consumeByteBudget(jointCount * sizeof(SkinJoint) / sizeof(float)));
        RT_TRY(mesh.skin, readWeights(layout, accessors, jointCount));
    }
    return mesh;
}

}  // namespace rigtailor::gltf
