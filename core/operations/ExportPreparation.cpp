#include "core/operations/ExportPreparation.h"

#include "core/assets/ExportLoss.h"
#include "core/base/Text.h"
#include "core/editing/Edit.h"
#include "core/editing/skeleton/AvatarRestPose.h"
#include "core/humanoid/BodyFrame.h"
#include "core/humanoid/export/Rebinding.h"
#include "core/math/EulerAngles.h"
#include "core/math/RotationMath.h"
#include "core/model/EditedFormatData.h"
#include "core/model/Reindexing.h"
#include "core/operations/map/MapAccess.h"

namespace rigtailor::operations {
namespace {

/// glTF output has visibility only if its input had it, because most importers ignore KHR_node_visibility.
bool supportsHiddenMeshes(FileFormat input, FileFormat output) {
    using enum FileFormat;
    return output == Fbx || ((output == Gltf || output == Vrm) && (input == Glb || input == Gltf || input == Vrm));
}

void removeMeshesAndMaterials(Model& model, const std::vector<bool>& isKept) {
    removeMeshes(model, isKept);
    removeUnusedMaterials(model);
}

FeatureCounts selectMeshes(ExportModel& model, const BodyGroupSelection& selection, FileFormat format,
                           bool includesAllMeshes) {
    const bool keepsHiddenState = supportsHiddenMeshes(model.get().format, format);
    std::vector<bool> isKept = computeMeshSelection(model.get(), selection);
    FeatureCounts dropped;
    for (size_t mesh = 0; mesh < isKept.size(); ++mesh) {
        const bool isHidden = model.get().meshes[mesh].isHidden;
        if (includesAllMeshes && (isHidden || !isKept[mesh])) {
            model.edit().meshes[mesh].isHidden = keepsHiddenState;
            isKept[mesh] = true;
        } else if (!isKept[mesh] || (isHidden && !keepsHiddenState)) {
            ++dropped[isKept[mesh] ? "hidden mesh" : "unselected submodel mesh"];
            isKept[mesh] = false;
        }
    }
    if (!dropped.empty()) {
        removeMeshesAndMaterials(model.edit(), isKept);
    }
    if (!model.get().bodyGroups.empty()) {
        model.edit().bodyGroups.clear();
    }
    return dropped;
}

/// Returns the counts of the meshes and of all that depends on them.
FeatureCounts removeAllMeshes(Model& model) {
    const auto& meshes = model.meshes;
    const auto morphCounts = meshes | std::views::transform([](const Mesh& mesh) { return mesh.morphs.size(); });
    const FeatureCounts counts{{"mesh", meshes.size()},
                               {"morph target", std::ranges::fold_left(morphCounts, size_t{0}, std::plus())},
                               {"material", model.materials.size()},
                               {"texture", model.textures.size()},
                               {"expression", model.expressions.size()}};
    removeMeshesAndMaterials(model, std::vector<bool>(meshes.size()));
    model.expressions.clear();
    model.bodyGroups.clear();
    if (EditedFormatData* edits = detachRecordedEdits(model.formatData)) {
        edits->omitsUnusedObjects = true;
        std::erase_if(edits->features, [](const auto& entry) { return entry.first.starts_with("unused "); });
    }
    return counts;
}

humanoid::BodyFrame measureBindFrame(const Skeleton& skeleton, const humanoid::HumanoidMap& map) {
    const humanoid::JointPositions joints = humanoid::computeJointPositions(skeleton, skeleton.bindPose);
    return humanoid::findBodyFrame(skeleton, joints, map).value_or(humanoid::BodyFrame());
}

/// Rotates only the bind pose upright if the saved pose or the first clip already is. Rotating the whole model would
/// then tilt the clips.
void alignBindPoseWithClips(Model& model, const humanoid::HumanoidMap& map) {
    constexpr float minUprightCosine = 0.5F;
    const Skeleton& skeleton = model.skeleton;
    const auto isUpright = [&](const Pose& candidate) {
        const auto frame = humanoid::findBodyFrame(skeleton, humanoid::computeJointPositions(skeleton, candidate), map);
        return frame && frame->up.y() > minUprightCosine;
    };
    const Vector3f up = measureBindFrame(skeleton, map).up;
    if (up.y() > minUprightCosine || std::ranges::none_of(humanoid::getCandidatePoses(model), isUpright)) {
        return;
    }
    // An inverted bind pose has no shortest arc, so it is rotated about Z.
    const Quaternionf rotation =
        up.y() < -0.999F ? makeAxisRotation(180, Vector3f::UnitZ()) : computeShortestArc(up, Vector3f(0, 1, 0));
    Pose pose = skeleton.bindPose;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (skeleton.bones[bone].parent == noBone) {
            pose[bone].rotation = rotation * pose[bone].rotation;
            pose[bone].translation = rotation * pose[bone].translation;
        }
    }
    model = humanoid::rebindModel(std::move(model), pose);
}

/// Makes each humanoid bone a descendant of its parent role's bone, as VRM requires. In MMD rigs, for example, the
/// spine is a sibling of the hips. `map` selects the roles, whose bones are in `avatar.declaredRoles`.
Status reparentUnderParentRoles(Model& avatar, const humanoid::HumanoidMap& map, Diagnostics& diagnostics) {
    for (const humanoid::Role role : humanoid::getAllRoles()) {
        const std::optional<humanoid::Role> parentRole = map.findMappedParent(role);
        if (!map.hasRole(role) || !parentRole) {
            continue;
        }
        const Skeleton& skeleton = avatar.skeleton;
        const BoneIndex bone = avatar.declaredRoles.at(humanoid::getRoleName(role));
        const BoneIndex parent = avatar.declaredRoles.at(humanoid::getRoleName(*parentRole));
        if (bone != parent && !skeleton.isAncestor(parent, bone) && !skeleton.isAncestor(bone, parent)) {
            const editing::Edit edit{.type = editing::EditType::Reparent,
                                     .bone = editing::formatBoneReference(skeleton, bone),
                                     .parent = editing::formatBoneReference(skeleton, parent)};
            RT_CHECK(editing::applyEdit(avatar, edit, diagnostics));
        }
    }
    return {};
}

}  // namespace

FeatureCounts selectExportContent(ExportModel& model, const BodyGroupSelection& selection, FileFormat format,
                                  const ExportOptions& options) {
    FeatureCounts dropped;
    const bool isAnimation = options.isAnimationOnly || format == FileFormat::Bvh;
    if (format == FileFormat::Bvh || format == FileFormat::Smd) {
        const bool keepsFirstClip = isAnimation || (model.get().meshes.empty() && model.get().clips.size() == 1);
        if (const size_t keptCount = keepsFirstClip ? 1 : 0; model.get().clips.size() > keptCount) {
            dropped["clip"] = model.get().clips.size() - keptCount;
            model.edit().clips.resize(keptCount);
        }
    }
    if (!isAnimation) {
        addFeatureCounts(dropped, selectMeshes(model, selection, format, options.includesAllMeshes));
        return dropped;
    }
    for (const Clip& clip : model.get().clips) {
        addFeatureCounts(dropped, {{"morph track", clip.morphs.size()}});
    }
    const FeatureCounts meshFeatures = removeAllMeshes(model.edit());
    addFeatureCounts(dropped, options.isAnimationOnly ? FeatureCounts() : meshFeatures);
    return dropped;
}

void declareHumanoidMap(Model& model, const humanoid::HumanoidMap& map) {
    model.declaredRoles.clear();
    for (const humanoid::Role role : humanoid::getAllRoles()) {
        if (map.hasRole(role)) {
            model.declaredRoles[humanoid::getRoleName(role)] = map[role];
        }
    }
}

Status prepareAvatar(ExportModel& model, const std::optional<StoredMap>& storedMap, WriteReport& report) {
    using namespace humanoid;
    Diagnostics& diagnostics = report.diagnostics;
    const bool isAvatar = model.get().format == FileFormat::Vrm && model.get().formatData != nullptr;
    RT_TRY(const EffectiveMap effective, computeEffectiveMap(model.get(), storedMap));
    if (const std::vector<Role> missing = effective.map.findMissingRoles(MapProfile::Vrm); !missing.empty()) {
        return makeError("export.not-humanoid", {},
                         "A VRM is a humanoid, but this model has no bone for {}. Complete its map in Bone Mapping "
                         "(command line: map), or export GLB.",
                         formatList(missing | std::views::transform(getRoleName) | std::ranges::to<std::vector>()));
    }
    for (const Diagnostic& issue : effective.diagnostics) {
        if (issue.code == "map.order" && (isAvatar || issue.severity == Severity::Error)) {
            diagnostics.push_back(makeWarning("export.vrm-hierarchy", {},
                                              "VRM requires each humanoid bone to descend from its parent role, so "
                                              "applications may reject this avatar. {}",
                                              issue.message));
        }
    }
    // The edits below read the map from the declared roles.
    if (!isAvatar || storedMap) {
        declareHumanoidMap(model.edit(), effective.map);
    }
    if (isAvatar) {
        if (editing::hasRestPoseEdits(model.get())) {
            RT_TRY(const FeatureCounts undone,
                   editing::restoreAvatarRestPose(model.edit(), effective.map, diagnostics));
            addFeatureCounts(report.dropped, undone);
        }
        return {};
    }
    Model& avatar = model.edit();
    RT_CHECK(reparentUnderParentRoles(avatar, effective.map, diagnostics));
    RT_CHECK(editing::applyEdit(avatar, {.type = editing::EditType::SetRestPose, .pose = "t"}, diagnostics));
    HumanoidMap map;  // Reparenting changes bone indices.
    for (const auto& [role, bone] : avatar.declaredRoles) {
        map[*parseRole(role)] = bone;
    }
    alignBindPoseWithClips(avatar, map);
    const BodyFrame frame = measureBindFrame(avatar.skeleton, map);
    const Vector3d radians = rotationToEuler(frame.modelFromBody().inverse().cast<double>().toRotationMatrix());
    const Vector3f degrees = (radians * (180 / std::numbers::pi)).cast<float>();
    return editing::applyEdit(avatar, {.type = editing::EditType::Transform, .rotationDegrees = degrees}, diagnostics);
}

Status prepareForUnreal(ExportModel& model, Diagnostics& diagnostics) {
    const auto hasScale = [](const Transform& transform) { return !transform.scale.isOnes(1e-4F); };
    if (std::ranges::any_of(model.get().skeleton.bindPose, hasScale)) {
        RT_CHECK(editing::applyEdit(model.edit(), {.type = editing::EditType::ApplyScale}, diagnostics));
    }
    const Skeleton& skeleton = model.get().skeleton;
    std::vector<bool> hasJointOnPath(skeleton.bones.size());
    size_t topJointCount = 0;
    for (const auto& [index, bone] : std::views::enumerate(skeleton.bones)) {
        const bool hasJointAncestor = bone.parent != noBone && hasJointOnPath[bone.parent];
        hasJointOnPath[index] = hasJointAncestor || bone.isJoint;
        topJointCount += bone.isJoint && !hasJointAncestor ? 1 : 0;
    }
    if (topJointCount < 2) {
        return {};
    }
    std::string name = "root";
    for (int number = 2; skeleton.find(name); ++number) {
        name = std::format("root{}", number);
    }
    diagnostics.push_back(makeInfo("export.root-added", {},
                                   "Unreal requires one root joint, so '{}' was added above the {} top-level joints.",
                                   name, topJointCount));
    return editing::applyEdit(model.edit(), {.type = editing::EditType::AddRoot, .name = name}, diagnostics);
}

}  // namespace rigtailor::operations
