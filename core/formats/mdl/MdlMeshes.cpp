#include "core/formats/mdl/MdlMeshes.h"

#include "core/base/FileScope.h"
#include "core/base/Limits.h"
#include "core/base/Paths.h"
#include "core/formats/mdl/MdlFlexes.h"
#include "core/formats/mdl/VtxFile.h"
#include "core/formats/mdl/VvdFile.h"
#include "core/formats/studio/StudioFlexes.h"

#include <unordered_map>
#include <unordered_set>

namespace rigtailor::mdl {
namespace {

struct MeshRecord {
    int material = -1;
    std::int64_t firstVertex = 0;
    int vertexCount = 0;
    FileOffset record = 0;
};

/// One submodel of a body group ("model" in the MDL format).
struct SubmodelRecord {
    size_t group = 0;
    size_t submodel = 0;
    std::vector<MeshRecord> meshes;
};

/// Returns the material index of each skin reference, for the first skin.
std::vector<int> readMaterialTables(RecordReader& mdl, studio::StudioModel& model) {
    for (const FileOffset texture : mdl.readTable(0, 204, 208, 64)) {
        model.materials.push_back(mdl.readName(texture, 0));
    }
    for (const FileOffset directory : mdl.readTable(0, 212, 216, 4)) {
        model.materialDirectories.push_back(mdl.readName(0, static_cast<int>(directory)));
    }
    std::vector<int> materialOfSkinRef;
    for (const FileOffset skinRef : mdl.readTable(0, 220, 228, 2)) {
        materialOfSkinRef.push_back(
            mdl.checkIndex(mdl.readValue<std::int16_t>(skinRef), model.materials.size(), "A skin's material"));
    }
    return materialOfSkinRef;
}

/// Adds the body groups to `model`, and returns the submodels that have meshes.
std::vector<SubmodelRecord> readBodyParts(RecordReader& mdl, std::span<const int> materialOfSkinRef,
                                          studio::StudioModel& model) {
    std::vector<SubmodelRecord> nonEmpty;
    for (const FileOffset part : mdl.readTable(0, 232, 236, 16)) {
        BodyGroup group{mdl.readName(part, 0)};
        for (const FileOffset submodel : mdl.readTable(part, 4, 12, 148)) {
            SubmodelRecord record{model.bodyGroups.size(), group.submodels.size()};
            for (const FileOffset mesh : mdl.readTable(submodel, 72, 76, 116)) {
                const int skinRef = mdl.checkIndex(mdl.readInt(mesh), materialOfSkinRef.size(), "A mesh's material");
                const int material = materialOfSkinRef.empty() ? -1 : materialOfSkinRef[skinRef];
                const std::int64_t baseVertex = mdl.readInt(submodel + 84) / vvdVertexBytes;
                record.meshes.push_back({material, baseVertex + mdl.readInt(mesh + 12), mdl.readInt(mesh + 8), mesh});
            }
            const std::string source = formatPath(parseFileReference(mdl.readPaddedName(submodel, 64)).stem());
            group.submodels.push_back({record.meshes.empty() ? "blank" : source.empty() ? group.name : source});
            if (!record.meshes.empty()) {
                nonEmpty.push_back(std::move(record));
            }
        }
        model.bodyGroups.push_back(std::move(group));
    }
    return nonEmpty;
}

std::optional<fs::path> locateSiblingFile(const fs::path& mdl, std::initializer_list<const char*> extensions,
                                          FileSource& files) {
    for (const char* extension : extensions) {
        if (std::optional<fs::path> found = files.findFile(fs::path(mdl).replace_extension(extension))) {
            return found;
        }
    }
    return std::nullopt;
}

Diagnostic makeMismatchError(const fs::path& sibling, const fs::path& mdl) {
    return makeError("mdl.mismatched-files", {sibling},
                     "This file does not belong to '{}'. Copy the MDL, VVD and VTX of one compile together.",
                     formatPath(mdl.filename()));
}

Status checkSiblingFile(RecordReader& sibling, bool hasKnownHeader, int checksumField, RecordReader& mdl) {
    if (!hasKnownHeader) {
        sibling.setError("The header is not one that MDL versions 44 to 49 use");
    }
    const int checksum = sibling.readInt(checksumField);
    RT_CHECK(sibling.getStatus());
    return checksum == mdl.readInt(8) ? Status() : makeMismatchError(sibling.file(), mdl.file());
}

struct WeldedVertex {
    std::uint32_t index = 0;
    Eigen::Matrix3f rotation;  ///< From the file's pose to the bind pose.
};

void addWeldedDeltas(std::span<const MdlFlexDelta> deltas, const std::unordered_map<int, WeldedVertex>& welded) {
    for (const auto& [flex, delta, weight] : deltas) {
        // Skip vertices that only other LODs use.
        if (const auto found = welded.find(static_cast<int>(delta.vertex)); found != welded.end()) {
            const auto& [index, rotation] = found->second;
            studio::addFlexDelta(*flex, {index, rotation * delta.position, rotation * delta.normal}, weight);
        }
    }
}

/// Returns `std::nullopt` if the MDL, VVD and VTX mesh tables are inconsistent.
std::optional<studio::MeshWelder> weldSubmodel(const SubmodelRecord& submodel, std::span<const VtxBodyPart> parts,
                                               VvdVertices& vertices, MdlFlexes& flexes) {
    if (submodel.group >= parts.size() || submodel.submodel >= parts[submodel.group].size() ||
        parts[submodel.group][submodel.submodel].size() != submodel.meshes.size()) {
        return std::nullopt;
    }
    studio::MeshWelder welder;
    studio::StudioVertex vertex;
    for (size_t index = 0; index < submodel.meshes.size(); ++index) {
        const MeshRecord& mesh = submodel.meshes[index];
        if (mesh.firstVertex < 0 || mesh.firstVertex + mesh.vertexCount > std::ssize(vertices)) {
            return std::nullopt;
        }
        const std::vector<MdlFlexDelta> deltas = flexes.readDeltas(mesh.record);
        std::unordered_set<std::int64_t> flexed;
        for (const MdlFlexDelta& entry : deltas) {
            flexed.insert(entry.delta.vertex);
        }
        std::unordered_map<int, WeldedVertex> welded;
        std::array<std::uint32_t, 3> corners{};
        size_t cornerCount = 0;
        for (const int vertexIndex : parts[submodel.group][submodel.submodel][index]) {
            if (vertexIndex >= mesh.vertexCount) {
                return std::nullopt;
            }
            const auto [entry, isNew] = welded.try_emplace(vertexIndex);
            if (isNew) {
                const std::int64_t point = mesh.firstVertex + vertexIndex;
                entry->second.rotation = vertices.readVertex(point, vertex).cast<float>();
                vertex.flexKey = flexed.contains(vertexIndex) ? static_cast<std::uint32_t>(point + 1) : 0;
                entry->second.index = welder.addVertex(vertex);
            }
            corners[cornerCount++ % 3] = entry->second.index;
            if (cornerCount % 3 == 0) {
                welder.addTriangle(mesh.material, {corners[0], corners[2], corners[1]});
            }
        }
        addWeldedDeltas(deltas, welded);
    }
    return welder;
}

}  // namespace

Status readMdlMeshes(RecordReader& mdl, const MdlBones& bones, size_t lod, ModelAppearance& appearance,
                     ReadContext& context) {
    studio::StudioModel& model = appearance.model;
    const std::vector<int> materialOfSkinRef = readMaterialTables(mdl, model);
    const std::vector<SubmodelRecord> submodels = readBodyParts(mdl, materialOfSkinRef, model);
    RT_CHECK(mdl.getStatus());
    if (submodels.empty()) {
        return {};
    }
    const auto vvdPath = locateSiblingFile(mdl.file(), {".vvd"}, context.files);
    const auto vtxPath = locateSiblingFile(mdl.file(), {".dx90.vtx", ".vtx", ".dx80.vtx", ".sw.vtx"}, context.files);
    if (!vvdPath || !vtxPath) {
        context.diagnostics.push_back(makeWarning(
            "mdl.missing-mesh-files", {mdl.file()},
            "Only the skeleton could be read. To see the mesh, put {0}.vvd and {0}.dx90.vtx in the model's directory.",
            formatPath(mdl.file().stem())));
        return {};
    }
    const FileScope scope(mdl.file(), context.files);
    RT_CHECK(scope.checkFile(*vvdPath));
    RT_CHECK(scope.checkFile(*vtxPath));
    RT_TRY(const std::string vvdBytes, context.files.read(*vvdPath));
    RT_TRY(const std::string vtxBytes, context.files.read(*vtxPath));
    RecordReader vvd(vvdBytes, *vvdPath);
    RecordReader vtx(vtxBytes, *vtxPath);
    RT_CHECK(checkSiblingFile(vvd, vvd.readInt(4) == 4 && vvdBytes.starts_with("IDSV"), 8, mdl));
    RT_CHECK(checkSiblingFile(vtx, vtx.readInt(0) == 7, 16, mdl));
    VvdVertices vertices(vvd, bones);
    RT_CHECK(vvd.getStatus());
    RT_TRY(const VtxLod strips, parseVtx(vtx, lod));
    appearance.lodDistances = strips.switchDistances;
    for (const auto& [material, name] : strips.materialReplacements) {
        if (material >= 0 && material < std::ssize(model.materials)) {
            model.materials[material] = name;
        }
    }

    // Copy the reader, so that a flex error does not invalidate the meshes.
    RecordReader flexData = mdl;
    size_t vertexCount = 0;
    for (const SubmodelRecord& record : submodels) {
        MdlFlexes flexes(flexData);
        std::optional<studio::MeshWelder> welder = weldSubmodel(record, strips.parts, vertices, flexes);
        RT_CHECK(vvd.getStatus());
        if (!welder) {
            return makeMismatchError(*vtxPath, mdl.file());
        }
        vertexCount += welder->vertexCount();
        RT_CHECK(checkLimit(limits::vertices, vertexCount, {mdl.file()}));
        Submodel& submodel = model.bodyGroups[record.group].submodels[record.submodel];
        if (studio::StudioMesh mesh = std::move(*welder).buildMesh(submodel.name); !mesh.indices.empty()) {
            appearance.flexStages.push_back(flexData.getStatus() ? std::move(flexes).moveToMesh(mesh)
                                                                 : std::vector<FlexStage>());
            submodel.meshes.push_back(static_cast<int>(model.meshes.size()));
            model.meshes.push_back(std::move(mesh));
        }
    }
    if (const Status status = flexData.getStatus(); !status) {
        context.diagnostics.push_back(
            makeWarning("mdl.unread-flexes", {mdl.file()}, "Flexes are omitted. " + status.error().message));
    }
    studio::limitFlexes(model, {mdl.file()}, context.diagnostics);
    return {};
}

}  // namespace rigtailor::mdl
