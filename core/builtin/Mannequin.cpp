#include "core/builtin/Mannequin.h"

#include "core/builtin/BodyMeshes.h"

#include <algorithm>

namespace rigtailor::builtin {
namespace {

void addBoneCapsules(Model& model) {
    const Skeleton& skeleton = model.skeleton;
    const std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, skeleton.bindPose);
    Eigen::AlignedBox3f jointBounds;
    std::vector<LoftShape> capsules;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        if (parent != noBone && skeleton.bones[bone].isJoint && skeleton.bones[parent].isJoint &&
            std::isnormal(modelFromBone[parent].linear().determinant())) {
            const Vector3f start = modelFromBone[parent].translation();
            capsules.push_back({start, modelFromBone[bone].translation(), Vector3f::UnitZ(), {parent}, Shell, 12});
            jointBounds.extend(start).extend(capsules.back().end);
        }
    }
    const float maxRadius = capsules.empty() ? 0 : jointBounds.diagonal().norm() / 45;
    if (!std::isnormal(maxRadius)) {
        return;
    }
    SkinnedMeshBuilder builder(skeleton, skeleton.bindPose, maxRadius);
    for (const LoftShape& capsule : capsules) {
        const float radius = std::min(0.22F * (capsule.end - capsule.start).norm() / maxRadius, 1.0F);
        builder.addCapsule(capsule, radius, 0.7F * radius);
    }
    std::move(builder).appendToModel("mannequin", model);
}

}  // namespace

void addMannequin(Model& model) {
    if (const std::optional<Anatomy> body = computeAnatomy(model)) {
        SkinnedMeshBuilder builder(model.skeleton, body->pose, body->inch);
        buildBodyMesh(builder, *body, 1);
        std::move(builder).appendToModel("mannequin", model);
    } else {
        addBoneCapsules(model);
    }
}

}  // namespace rigtailor::builtin
