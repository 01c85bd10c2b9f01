#include "tests/support/HumanoidVariants.h"

#include "tests/support/RigBuilder.h"

#include <format>
#include <random>

namespace rigtailor::test {

LabeledRig anonymizeBones(LabeledRig rig) {
    int number = 0;
    for (Bone& bone : rig.model.skeleton.bones) {
        bone.name = std::format("node{}", number++);
    }
    return rig;
}

LabeledRig shuffleBones(const LabeledRig& rig, unsigned seed) {
    const Skeleton& skeleton = rig.model.skeleton;
    const auto children = skeleton.buildChildLists();
    std::vector<BoneIndex> ready;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (skeleton.bones[bone].parent == noBone) {
            ready.push_back(bone);
        }
    }
    std::mt19937 random(seed);
    LabeledRig shuffled;
    std::vector<BoneIndex> newIndex(skeleton.size());
    while (!ready.empty()) {
        std::swap(ready[random() % ready.size()], ready.back());
        const BoneIndex oldIndex = ready.back();
        ready.pop_back();
        ready.append_range(children[oldIndex]);
        Bone bone = skeleton.bones[oldIndex];
        bone.parent = bone.parent == noBone ? noBone : newIndex[bone.parent];
        newIndex[oldIndex] = shuffled.model.skeleton.add(bone, skeleton.bindPose[oldIndex]);
    }
    for (const auto& [role, bone] : rig.roles) {
        shuffled.roles[role] = newIndex[bone];
    }
    return shuffled;
}

LabeledRig randomizeBoneAxes(LabeledRig rig, unsigned seed) {
    Skeleton& skeleton = rig.model.skeleton;
    std::mt19937 random(seed);
    const auto drawCoordinate = [&] { return static_cast<float>(random() % 200) - 99.5F; };
    std::vector<Quaternionf> rotations;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        rotations.push_back(
            Quaternionf{drawCoordinate(), drawCoordinate(), drawCoordinate(), drawCoordinate()}.normalized());
        const BoneIndex parent = skeleton.bones[bone].parent;
        const Quaternionf inverseParent = parent == noBone ? Quaternionf::Identity() : rotations[parent].conjugate();
        Transform& local = skeleton.bindPose[bone];
        local.rotation = inverseParent * local.rotation * rotations[bone];
        local.translation = inverseParent * local.translation;
    }
    skeleton.nodePose = skeleton.bindPose;
    return rig;
}

LabeledRig transformRig(LabeledRig rig, const Transform& transform) {
    Skeleton& skeleton = rig.model.skeleton;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (skeleton.bones[bone].parent == noBone) {
            skeleton.bindPose[bone] = Transform::fromMatrix(transform.matrix() * skeleton.bindPose[bone].matrix());
        }
    }
    skeleton.nodePose = skeleton.bindPose;
    return rig;
}

LabeledRig rotateJoint(LabeledRig rig, const std::string& role, const Quaternionf& rotation) {
    Skeleton& skeleton = rig.model.skeleton;
    const BoneIndex bone = rig.roles.at(role);
    const Quaternionf modelFromBone = Transform::fromMatrix(toModelSpace(skeleton, skeleton.bindPose)[bone]).rotation;
    skeleton.bindPose[bone].rotation *= modelFromBone.conjugate() * rotation * modelFromBone;
    skeleton.nodePose = skeleton.bindPose;
    return rig;
}

LabeledRig applyAPose(LabeledRig rig) {
    for (const auto& [side, sign] : std::map<std::string, float>{{"left", -1}, {"right", 1}}) {
        rig = rotateJoint(std::move(rig), side + "LowerArm", makeRotation(Vector3f::UnitY(), sign * 25));
        rig = rotateJoint(std::move(rig), side + "UpperArm", makeRotation(Vector3f::UnitZ(), sign * 45));
    }
    return rig;
}

LabeledRig addHairAndSkirt(LabeledRig rig, int strandCount, int bonesPerStrand) {
    for (int strand = 0; strand < strandCount; ++strand) {
        const bool isHair = strand < strandCount / 2;
        const float degrees = (static_cast<float>(strand) + 0.5F) * 720 / static_cast<float>(strandCount);
        const Vector3f outward = makeRotation(Vector3f::UnitY(), degrees) * Vector3f::UnitZ();
        const Vector3f step = (0.15F * outward - 0.6F * Vector3f::UnitY()) / static_cast<float>(bonesPerStrand);
        BoneIndex parent = rig.roles.at(isHair ? "head" : "hips");
        for (int segment = 0; segment < bonesPerStrand; ++segment) {
            const Bone bone{std::format("{}_{}_{}", isHair ? "Hair" : "Skirt", strand, segment), parent};
            parent = rig.model.skeleton.add(bone, {.translation = segment == 0 ? 0.12F * outward : step});
        }
    }
    return rig;
}

}  // namespace rigtailor::test
