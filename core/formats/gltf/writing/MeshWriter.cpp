#include "core/formats/gltf/writing/MeshWriter.h"

#include "core/formats/gltf/document/Accessors.h"
#include "core/formats/gltf/document/Extras.h"
#include "core/formats/gltf/writing/SourceSpace.h"
#include "core/formats/gltf/writing/VertexWriter.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

std::span<const std::uint32_t> getPartIndices(const Mesh& mesh, const MeshPart& part) {
    return std::span(mesh.indices).subspan(part.firstIndex, part.indexCount);
}

/// Consecutive parts and the vertices that they share.
struct PartGroup {
    VertexRange range;
    size_t firstPart = 0;
    size_t endPart = 0;
};

/// Splits the vertices into as many ascending ranges as the parts allow. Importers that concatenate primitives then get
/// each vertex once.
std::vector<PartGroup> groupParts(const Mesh& mesh, std::span<const MeshPart> parts) {
    std::vector<PartGroup> groups;
    for (size_t part = 0; part < parts.size(); ++part) {
        const auto [minIndex, maxIndex] = std::ranges::minmax(getPartIndices(mesh, parts[part]));
        const std::uint32_t first = groups.empty() ? 0 : groups.back().range.end;
        PartGroup group{{first, std::max(first, maxIndex + 1)}, part, part + 1};
        for (; minIndex < group.range.first; groups.pop_back()) {
            group.range.first = groups.back().range.first;
            group.firstPart = groups.back().firstPart;
        }
        groups.push_back(group);
    }
    groups.back().range.end = static_cast<std::uint32_t>(mesh.positions.size());
    return groups;
}

/// Returns a copy of `definition` without the members that refer to accessors or to a material.
json copyPrimitiveDefinition(OutputDocument& output, const SourceFile& file, const json& definition) {
    json primitive = output.copyDefinition(file, definition);
    for (const char* key : {"attributes", "targets", "indices", "material"}) {
        primitive.erase(key);
    }
    return primitive;
}

/// Returns the number of UV sets that the material and the variant materials of `primitive` use.
int countUsedUvSets(const OutputDocument& output, const json& primitive) {
    const auto countSets = [&](const json& owner) {
        const int material = getIndex(owner, {"material"}, output.uvSetCountOfMaterial.size());
        return material >= 0 ? output.uvSetCountOfMaterial[material] : 0;
    };
    int count = countSets(primitive);
    for (const json& mapping : listItems(primitive, {"extensions", "KHR_materials_variants", "mappings"})) {
        count = std::max(count, countSets(mapping));
    }
    return count;
}

json writePrimitives(OutputDocument& output, const Mesh& mesh, std::span<const int> jointIndexOfBone) {
    std::vector<MeshPart> parts = mesh.parts;
    std::erase_if(parts, [](const MeshPart& part) { return part.indexCount == 0; });
    json primitives = json::array();
    for (const auto& [range, firstPart, endPart] : groupParts(mesh, parts)) {
        VertexOptions options{.jointIndexOfBone = jointIndexOfBone, .hasNormals = false};
        for (size_t part = firstPart; part < endPart; ++part) {
            const SourceObject* source = findSource(parts[part].formatData);
            json primitive = source != nullptr ? copyPrimitiveDefinition(output, *source->file, *source->definition)
                                               : json::object();
            primitive.erase("mode");
            if (parts[part].material >= 0) {
                primitive["material"] = parts[part].material;
            }
            primitive["indices"] = output.buffer.addIndices(getPartIndices(mesh, parts[part]), range.first);
            options.minUvSetCount = std::max(options.minUvSetCount, countUsedUvSets(output, primitive));
            // One primitive may lack normals in a mesh that has them.
            const bool isFlat = mesh.hasFlatNormals || (source != nullptr && parts.size() > 1 &&
                                                        getInteger(*source->definition, {"attributes", "NORMAL"}) < 0);
            options.hasNormals = options.hasNormals || !isFlat;
            primitives.push_back(std::move(primitive));
        }
        const json vertices = writeVertices(mesh, range, options, output.buffer);
        for (size_t part = firstPart; part < endPart; ++part) {
            primitives[part].update(vertices);
        }
    }
    return primitives;
}

json writeRetainedAttributes(const RetainedPrimitive::Attributes& attributes, float scale, BufferWriter& buffer) {
    json written = json::object();
    for (const auto& [name, attribute] : attributes) {
        if (name != "POSITION") {
            written[name] = buffer.addVertexAttribute(attribute.values, attribute.components);
            continue;
        }
        std::vector<Vector3f> positions = toVectors<3>(attribute.values);
        for (Vector3f& position : positions) {
            position *= scale;
        }
        written[name] = buffer.addPositions(positions);
    }
    return written;
}

/// Selects the retained primitives of a mesh that are written.
struct RetainedSelection {
    bool includesTriangles = false;
    bool isValid = true;               ///< If false, the primitives are only reported as dropped.
    std::optional<size_t> morphCount;  ///< The number of targets that a primitive must have.
};

void appendRetainedPrimitives(OutputDocument& output, const SourceFile& file, int mesh,
                              const RetainedSelection& selection, json& primitives) {
    const auto retainedMesh = file.retainedPrimitives.find(mesh);
    if (retainedMesh == file.retainedPrimitives.end()) {
        return;
    }
    const float scale = SourceSpace(output.model, file).getScale();
    for (const auto& [index, retained] : retainedMesh->second) {
        const json& definition = findItem(findItem(*file.root, {"meshes"}, mesh), {"primitives"}, index);
        const bool hasTriangles = getInteger(definition, {"mode"}, 4) >= 4;
        if (hasTriangles && !selection.includesTriangles) {
            continue;
        }
        if (!retained || !selection.isValid ||
            retained->targets.size() != selection.morphCount.value_or(retained->targets.size())) {
            output.countDropped(hasTriangles ? "mesh in another scene" : "point or line primitive");
            continue;
        }
        json primitive = copyPrimitiveDefinition(output, file, definition);
        primitive["attributes"] = writeRetainedAttributes(retained->attributes, scale, output.buffer);
        for (const RetainedPrimitive::Attributes& target : retained->targets) {
            primitive["targets"].push_back(writeRetainedAttributes(target, scale, output.buffer));
        }
        if (!retained->indices.empty()) {
            primitive["indices"] = output.buffer.addIndices(retained->indices, 0);
        }
        if (const int material = getInteger(definition, {"material"}); material >= 0) {
            primitive["material"] = output.resolveReference(file, ObjectKind::VariantMaterial, material);
        }
        primitives.push_back(std::move(primitive));
    }
}

const json& findMeshDefinition(const SourceObject* node) {
    return node != nullptr ? findItem(*node->file->root, {"meshes"}, getInteger(*node->definition, {"mesh"}))
                           : getDefinition(nullptr);
}

void writeMorphNames(const Mesh& mesh, json& definition) {
    json names = json::array();
    definition.erase("weights");
    for (const Morph& morph : mesh.morphs) {
        names.push_back(morph.name);
        definition["weights"].push_back(toJsonNumber(morph.defaultWeight));
    }
    filterPath(definition, "primitives/[]/extras/targetNames", [&](json& primitiveNames) {
        primitiveNames = names;
        return true;
    });
    if (!names.empty() || !findMember(definition, {"extras", "targetNames"}).is_null()) {
        ensureObject(definition, {"extras"})["targetNames"] = std::move(names);
    }
}

}  // namespace

bool hasSourceBounds(const Model& model, const Mesh& mesh, const SourceMesh& source, const Affine3f& nodeFromMesh) {
    AlignedBox3f bounds;
    for (const Vector3f& position : mesh.positions) {
        bounds.extend(Vector3f(nodeFromMesh * position));
    }
    const float scale = SourceSpace(model, *source.file).getScale();
    const AlignedBox3f expected(Vector3f(scale * source.boundsInNode.min()),
                                Vector3f(scale * source.boundsInNode.max()));
    // The rounding error of a position grows with its distance from the model's origin.
    const float tolerance = 1e-3F * expected.diagonal().norm() + 1e-5F * nodeFromMesh.translation().norm();
    return (bounds.min() - expected.min()).norm() + (bounds.max() - expected.max()).norm() <= tolerance;
}

int writeMesh(OutputDocument& output, const Mesh& mesh, std::span<const int> jointIndexOfBone) {
    const auto* source = findSource<SourceMesh>(mesh.formatData);
    json definition =
        source != nullptr ? output.copyDefinition(*source->file, findMeshDefinition(source)) : json::object();
    if (!definition.contains("name")) {
        definition["name"] = mesh.name;
    }
    // A property that the node overrides keeps its value in the mesh.
    Properties properties = readProperties(definition);
    const Properties nodeProperties = selectNodeProperties(mesh);
    std::erase_if(properties, [&](const auto& entry) { return !mesh.properties.contains(entry.first); });
    for (auto& [name, value] : properties) {
        value = nodeProperties.contains(name) ? value : mesh.properties.at(name);
    }
    writeProperties(properties, definition);
    definition["primitives"] = writePrimitives(output, mesh, jointIndexOfBone);
    if (source != nullptr && !source->file->retainedPrimitives.empty()) {
        appendRetainedPrimitives(output, *source->file, getInteger(*source->definition, {"mesh"}),
                                 {.isValid = jointIndexOfBone.empty() && hasSourceBounds(output.model, mesh, *source),
                                  .morphCount = mesh.morphs.size()},
                                 definition["primitives"]);
    }
    writeMorphNames(mesh, definition);
    return output.appendObject({}, "meshes", std::move(definition));
}

int writeRetainedMesh(OutputDocument& output, const SourceFile& file, int index, bool includesTriangles) {
    json primitives = json::array();
    appendRetainedPrimitives(output, file, index, {includesTriangles}, primitives);
    if (primitives.empty()) {
        return -1;
    }
    json definition = output.copyDefinition(file, findItem(*file.root, {"meshes"}, index));
    definition["primitives"] = std::move(primitives);
    return output.appendObject({}, "meshes", std::move(definition));
}

Properties selectNodeProperties(const Mesh& mesh) {
    const SourceObject* source = findSource(mesh.formatData);
    const json& nodeExtras = findMember(getDefinition(source), {"extras"});
    const json& meshExtras = findMember(findMeshDefinition(source), {"extras"});
    Properties properties = mesh.properties;
    std::erase_if(properties, [&](const auto& entry) {
        return !findMember(meshExtras, {entry.first.c_str()}).is_null() && !nodeExtras.contains(entry.first);
    });
    return properties;
}

}  // namespace rigtailor::gltf
