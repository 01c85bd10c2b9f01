#include "core/source/compiler/QcLods.h"

#include "core/base/Paths.h"
#include "core/formats/qc/QcArguments.h"
#include "core/source/compiler/QcMaterials.h"

#include <numeric>

namespace rigtailor::source {
namespace {

/// Returns the arguments of each `option` in `lod` that has `argumentCount` of them.
std::vector<std::span<const qc::QcToken>> findLodOptions(const qc::QcCommand& lod, std::string_view option,
                                                         size_t argumentCount) {
    std::vector<std::span<const qc::QcToken>> found;
    for (size_t index = 1; index + argumentCount < lod.tokens.size(); ++index) {
        if (lod.tokens[index].matches(option)) {
            found.push_back(std::span(lod.tokens).subspan(index + 1, argumentCount));
        }
    }
    return found;
}

bool namesMeshFile(const qc::QcToken& token, const QcMesh& mesh) {
    return isSamePathIgnoringCase(parseFileReference(token.text).stem(), mesh.file.requestedPath.stem());
}

void removeMaterialTriangles(studio::StudioMesh& mesh, int material) {
    std::vector<std::uint32_t> indices;
    std::erase_if(mesh.parts, [&](const MeshPart& part) { return part.material == material; });
    for (MeshPart& part : mesh.parts) {
        const auto kept = std::span(mesh.indices).subspan(part.firstIndex, part.indexCount);
        part.firstIndex = static_cast<std::uint32_t>(indices.size());
        indices.append_range(kept);
    }
    mesh.indices = std::move(indices);
}

/// Returns the bone that receives the weights of each bone of `bones` in `lod`.
std::vector<BoneIndex> computeLodBoneRemap(const studio::StudioSkeleton& bones, const QcDescription& qc,
                                           const qc::QcCommand& lod) {
    const auto findBone = [&](const qc::QcToken& token) {
        return studio::findBone(bones, qc.resolveBoneName(token.text));
    };
    std::vector<BoneIndex> targets(bones.size());
    std::ranges::iota(targets, 0);
    std::vector<bool> collapsesChildren(bones.size());
    for (const auto arguments : findLodOptions(lod, "bonetreecollapse", 1)) {
        if (const auto bone = findBone(arguments[0])) {
            collapsesChildren[*bone] = true;
        }
    }
    for (const auto arguments : findLodOptions(lod, "replacebone", 2)) {
        if (const auto bone = findBone(arguments[0])) {
            targets[*bone] = findBone(arguments[1]).value_or(*bone);
        }
    }
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        if (const BoneIndex parent = bones[bone].parent; parent != noBone && collapsesChildren[parent]) {
            collapsesChildren[bone] = true;
            targets[bone] = parent;
        }
        targets[bone] = targets[targets[bone]];
    }
    return targets;
}

void remapLodInfluences(studio::StudioMesh& mesh, std::span<const BoneIndex> targets) {
    std::vector<BoneWeight> influences;
    std::vector<std::uint32_t> starts{0};
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        for (const auto& [bone, weight] : mesh.getInfluences(vertex)) {
            const auto kept = std::span(influences).subspan(starts.back());
            if (const auto existing = std::ranges::find(kept, targets[bone], &BoneWeight::bone);
                existing != kept.end()) {
                existing->weight += weight;
            } else {
                influences.push_back({targets[bone], weight});
            }
        }
        starts.push_back(static_cast<std::uint32_t>(influences.size()));
    }
    mesh.influences = std::move(influences);
    mesh.influenceStarts = std::move(starts);
}

}  // namespace

std::vector<const qc::QcCommand*> listLodCommands(const QcDescription& qc) {
    std::vector<const qc::QcCommand*> lods;
    for (const qc::QcCommand& command : qc.script.commands) {
        if (command.name == "$lod" && command.tokens.size() > 1) {
            lods.push_back(&command);
        }
    }
    return lods;
}

QcDescription replaceLodMeshes(const QcDescription& qc, const qc::QcCommand& lod, FileSource& files) {
    QcDescription result = qc;
    const fs::path& directory = qc.getStateBefore(&lod - qc.script.commands.data()).directories.back();
    const auto replacements = findLodOptions(lod, "replacemodel", 2);
    const auto removals = findLodOptions(lod, "removemodel", 1);
    for (std::optional<QcMesh>& submodel :
         result.bodyGroups | std::views::transform(&QcBodyGroup::submodels) | std::views::join) {
        const auto isMatch = [&](std::span<const qc::QcToken> arguments) {
            return submodel && namesMeshFile(arguments[0], *submodel);
        };
        const auto replacement = std::ranges::find_if(replacements, isMatch);
        const bool isReplaced = replacement != replacements.end();
        if (std::ranges::any_of(removals, isMatch) || (isReplaced && (*replacement)[1].matches("blank"))) {
            submodel.reset();
        } else if (isReplaced) {
            submodel->file.resolvedPath = qc.findSourceFile(files, directory, (*replacement)[1].text, {".smd", ".dmx"});
        }
    }
    return result;
}

void applyLodOptions(studio::StudioModel& model, const QcDescription& qc, const qc::QcCommand& lod) {
    const std::vector<BoneIndex> targets = computeLodBoneRemap(model.bones, qc, lod);
    for (studio::StudioMesh& mesh : model.meshes) {
        remapLodInfluences(mesh, targets);
        for (const auto arguments : findLodOptions(lod, "removemesh", 1)) {
            if (const int material = findQcMaterial(model.materials, arguments[0].text); material >= 0) {
                removeMaterialTriangles(mesh, material);
            }
        }
        if (!findLodOptions(lod, "nofacial", 0).empty()) {
            mesh.flexes.clear();
        }
    }
    for (const auto arguments : findLodOptions(lod, "replacematerial", 2)) {
        if (const int material = findQcMaterial(model.materials, arguments[0].text); material >= 0) {
            model.materials[material] = arguments[1].text;
        }
    }
}

}  // namespace rigtailor::source
