#include "core/source/compiler/QcModel.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/studio/StudioFlexes.h"
#include "core/model/MeshSpace.h"
#include "core/source/compiler/QcFlexes.h"
#include "core/source/compiler/QcJiggleBones.h"
#include "core/source/compiler/QcLocalClips.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

using namespace studio;

/// The compiled bone and the transform for the vertices of one source file bone.
struct BoneTarget {
    BoneIndex bone = 0;
    Eigen::Isometry3f bindFromSource = Eigen::Isometry3f::Identity();
};

/// Returns one target per bone of `source`. A bone that is not in `table` maps to its nearest kept ancestor.
std::vector<BoneTarget> computeBoneTargets(const StudioSkeleton& source, const BoneTable& table) {
    std::map<std::string, BoneIndex> indicesByName;
    for (BoneIndex bone = 0; bone < std::ssize(table.bones); ++bone) {
        indicesByName[toLowerCase(table.bones[bone].name)] = bone;
    }
    const std::vector<Isometry3d> bindFromBone = toModelSpace(table.bones);
    const std::vector<Isometry3d> sourceFromBone = toModelSpace(source);
    std::vector<BoneTarget> targets;
    for (size_t index = 0; index < source.size(); ++index) {
        if (const auto kept = indicesByName.find(toLowerCase(source[index].name)); kept != indicesByName.end()) {
            const Isometry3d bindFromSource =
                bindFromBone[kept->second] * (sourceFromBone[index] * table.fixups[kept->second]).inverse();
            targets.push_back({kept->second, bindFromSource.cast<float>()});
        } else {
            targets.push_back(source[index].parent == noBone ? BoneTarget() : targets[source[index].parent]);
        }
    }
    return targets;
}

void reposeFlexes(StudioMesh& mesh, std::span<const BoneTarget> targets) {
    for (StudioFlex& flex : mesh.flexes) {
        for (FlexDelta& delta : flex.deltas) {
            Eigen::Matrix3f rotation = Eigen::Matrix3f::Zero();
            for (const BoneWeight& influence : compileWeights(mesh.getInfluences(delta.vertex))) {
                if (influence.weight > 0) {
                    rotation += influence.weight * targets[influence.bone].bindFromSource.linear();
                }
            }
            delta = {delta.vertex, rotation * delta.position, rotation * delta.normal};
        }
    }
}

StudioMesh reposeMesh(const StudioMesh& source, std::span<const BoneTarget> targets) {
    StudioMesh mesh = source;
    reposeFlexes(mesh, targets);
    mesh.influences.clear();
    mesh.influenceStarts = {0};
    for (size_t vertex = 0; vertex < source.positions.size(); ++vertex) {
        mesh.positions[vertex] = mesh.normals[vertex] = Vector3f::Zero();
        for (const BoneWeight& influence : compileWeights(source.getInfluences(vertex))) {
            if (influence.weight == 0) {
                continue;
            }
            const BoneTarget& target = targets[influence.bone];
            mesh.positions[vertex] += influence.weight * (target.bindFromSource * source.positions[vertex]);
            mesh.normals[vertex] += influence.weight * (target.bindFromSource.linear() * source.normals[vertex]);
            const auto kept = std::span(mesh.influences).subspan(mesh.influenceStarts.back());
            if (const auto existing = std::ranges::find(kept, target.bone, &BoneWeight::bone); existing != kept.end()) {
                existing->weight += influence.weight;
            } else {
                mesh.influences.push_back({target.bone, influence.weight});
            }
        }
        mesh.normals[vertex] =
            mesh.normals[vertex].isZero() ? source.normals[vertex] : mesh.normals[vertex].normalized();
        mesh.influenceStarts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
    }
    return mesh;
}

void flipFaces(StudioMesh& mesh) {
    reverseWinding(mesh.indices);
    for (Vector3f& normal : mesh.normals) {
        normal = -normal;
    }
    for (StudioFlex& flex : mesh.flexes) {
        for (FlexDelta& delta : flex.deltas) {
            delta.normal = -delta.normal;
        }
    }
}

int findOrAddMaterial(StudioModel& model, const std::string& name) {
    const auto existing = std::ranges::find_if(model.materials, std::bind_front(equalsIgnoringCase, name));
    const auto index = static_cast<int>(existing - model.materials.begin());
    if (existing == model.materials.end()) {
        model.materials.push_back(name);
    }
    return index;
}

/// Adds the meshes of `source` to `model`, and returns their indices.
std::vector<int> addSourceMeshes(StudioModel& model, const MeshSource& source, const BoneTable& table) {
    std::vector<int> indices;
    for (StudioMesh& reposed : reposeSourceMeshes(source, table)) {
        indices.push_back(static_cast<int>(model.meshes.size()));
        StudioMesh& mesh = model.meshes.emplace_back(std::move(reposed));
        if (source.model.meshes.size() == 1) {
            mesh.name = formatPath(source.mesh->file.resolvedPath->stem());
        }
        if (source.mesh->isReversed) {
            flipFaces(mesh);
        }
        for (MeshPart& part : mesh.parts) {
            part.material = part.material < 0 ? -1 : findOrAddMaterial(model, source.model.materials[part.material]);
        }
    }
    return indices;
}

void addBodyGroups(StudioModel& model, const QcDescription& qc, const MeshSources& sources, const BoneTable& table) {
    std::map<fs::path, std::vector<int>> meshesByFile;
    for (const MeshSource& source : sources.loaded) {
        meshesByFile[*source.mesh->file.resolvedPath] = addSourceMeshes(model, source, table);
    }
    std::map<std::string, int> nameCounts;
    for (const QcBodyGroup& definition : qc.bodyGroups) {
        // studiomdl allows duplicate group names, common in decompiled QCs, but selection by name needs unique ones.
        const int nameCount = ++nameCounts[toLowerCase(definition.name)];
        BodyGroup group{nameCount == 1 ? definition.name : std::format("{} ({})", definition.name, nameCount)};
        for (const std::optional<QcMesh>& submodel : definition.submodels) {
            if (!submodel) {
                group.submodels.push_back({"blank"});
            } else {
                group.submodels.push_back({formatPath(submodel->file.requestedPath.stem()),
                                           meshesByFile[submodel->file.resolvedPath.value_or("")]});
            }
        }
        if (!group.submodels.empty()) {
            model.bodyGroups.push_back(std::move(group));
        }
    }
}

/// Moves an attachment whose bone is not in `table` to the nearest ancestor that is, at the same model-space transform.
void addReparentedAttachment(StudioModel& model, const QcAttachment& attachment, const std::string& boneName,
                             const MeshSources& sources, const BoneTable& table) {
    for (const MeshSource& source : sources.loaded) {
        const StudioSkeleton& bones = source.model.bones;
        Isometry3d ancestorFromBone = Isometry3d::Identity();
        for (BoneIndex ancestor = findBone(bones, boneName).value_or(noBone); ancestor != noBone;
             ancestor = bones[ancestor].parent) {
            if (const std::optional<BoneIndex> target = findBone(table.bones, bones[ancestor].name)) {
                const Isometry3d targetFromSpace = attachment.isInModelSpace
                                                       ? toModelSpace(table.bones)[*target].inverse()
                                                       : table.fixups[*target].inverse() * ancestorFromBone;
                model.attachments.push_back({attachment.name, *target, targetFromSpace * attachment.transform});
                return;
            }
            ancestorFromBone = bones[ancestor].parentFromBone * ancestorFromBone;
        }
    }
}

void addAttachments(StudioModel& model, const QcDescription& qc, const MeshSources& sources, const BoneTable& table) {
    const std::vector<Isometry3d> modelFromBone = toModelSpace(table.bones);
    for (const QcAttachment& attachment : qc.attachments) {
        if (const std::optional<BoneIndex> bone = findBone(table.bones, qc.resolveBoneName(attachment.bone))) {
            const Isometry3d& spaceFromBone = attachment.isInModelSpace ? modelFromBone[*bone] : table.fixups[*bone];
            model.attachments.push_back({attachment.name, *bone, spaceFromBone.inverse() * attachment.transform});
        } else {
            addReparentedAttachment(model, attachment, qc.resolveBoneName(attachment.bone), sources, table);
        }
    }
}

void addIkChains(StudioModel& model, const QcDescription& qc) {
    for (const QcIkChain& definition : qc.ikChains) {
        IkChain chain{definition.name};
        for (BoneIndex joint = findBone(model.bones, qc.resolveBoneName(definition.endBone)).value_or(noBone);
             joint != noBone && chain.joints.size() < 3; joint = model.bones[joint].parent) {
            chain.joints.insert(chain.joints.begin(), joint);
        }
        if (chain.joints.size() == 3) {
            model.ikChains.push_back(std::move(chain));
        }
    }
}

}  // namespace

std::vector<StudioMesh> reposeSourceMeshes(const MeshSource& source, const BoneTable& table) {
    const std::vector<BoneTarget> targets = computeBoneTargets(source.model.bones, table);
    const auto repose = [&](const StudioMesh& mesh) { return reposeMesh(mesh, targets); };
    return source.model.meshes | std::views::transform(repose) | std::ranges::to<std::vector>();
}

StudioModel assembleQcModel(const QcDescription& qc, const MeshSources& sources, const BoneTable& table) {
    StudioModel model{.bones = table.bones, .materialDirectories = qc.materialDirectories};
    model.isYUp = (qc.getFinalState().getRootRotation() * Vector3d::UnitY()).z() > 0.99;
    addBodyGroups(model, qc, sources, table);
    addAttachments(model, qc, sources, table);
    addIkChains(model, qc);
    return model;
}

Result<StudioModel> readQcModel(const fs::path& path, ReadContext& context) {
    RT_TRY(const QcDescription qc, readQc(path, context));
    ReadContext meshContext{context.files, context.diagnostics, context.job.createSubrange(0, 0.6)};
    RT_TRY(MeshSources sources, readMeshSources(qc, StudioDetail::Full, meshContext));
    RT_TRY(const BoneTable table, buildBoneTable(qc, sources, context, StaticCoreBones::Collapse));
    ReadContext flexContext{context.files, context.diagnostics, context.job.createSubrange(0.6, 0.7)};
    RT_CHECK(addQcFlexes(qc, sources, flexContext));
    StudioModel model = assembleQcModel(qc, sources, table);
    model.jiggleBones.assign_range(readQcJiggleRules(qc, model.bones, context.diagnostics));
    limitFlexes(model, {qc.script.path()}, context.diagnostics);
    ReadContext clipContext{context.files, context.diagnostics, context.job.createSubrange(0.7, 1)};
    RT_TRY(model.clips, readQcLocalClips(qc, sources, table, clipContext));
    return model;
}

}  // namespace rigtailor::source
