#include "ui/workspaces/game/GameSpace.h"

#include "core/base/Numbers.h"
#include "core/source/ModelConversion.h"

namespace rigtailor::ui::workspaces {

Matrix3d getViewFromGame() {
    return source::getYUpFromZUp() * eulerToRotation({0, 0, toRadians(-32.0)});
}

std::vector<Affine3f> toViewSpace(const studio::StudioSkeleton& bones, const studio::StudioPose& pose) {
    const Affine3f view(getViewFromGame().cast<float>());
    std::vector<Affine3f> modelFromBone;
    modelFromBone.reserve(bones.size());
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        Affine3f parentFromBone(pose[bone].matrix().cast<float>());
        parentFromBone.translation() *= metersPerUnit;
        const BoneIndex parent = bones[bone].parent;
        modelFromBone.push_back((parent == noBone ? view : modelFromBone[parent]) * parentFromBone);
    }
    return modelFromBone;
}

ModelBounds computeRigBounds(const source::GameRig& rig) {
    const BoneIndex head = source::findBipedBone(rig.bones, "Head1");
    const Vector3d headInGame = rig.rootRotation * studio::toModelSpace(rig.bones)[std::max(head, 0)].translation();
    const float halfExtent = 0.3F * std::max(static_cast<float>(headInGame.z()), 62.0F) * metersPerUnit;
    return {{Vector3f(-halfExtent, 0, -halfExtent), Vector3f(halfExtent, halfExtent, halfExtent)}};
}

}  // namespace rigtailor::ui::workspaces
