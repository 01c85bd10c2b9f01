#pragma once

#include "core/animation/Sampling.h"
#include "core/builtin/RetargetSample.h"
#include "core/humanoid/Matcher.h"
#include "core/retarget/ClipRetargeting.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

using SharedRig = std::shared_ptr<const retarget::RetargetRig>;

inline SharedRig createRig(Model model, const humanoid::HumanoidMap& map) {
    return unwrap(retarget::prepareRig(std::make_shared<const Model>(std::move(model)), map));
}

inline SharedRig createRig(const Model& model) {
    return createRig(model, humanoid::matchHumanoid(model).map);
}

inline const SharedRig& getTallRig() {
    static const SharedRig rig = createRig(builtin::buildSampleSource());
    return rig;
}

inline const SharedRig& getStockyRig() {
    static const SharedRig rig = createRig(builtin::buildSampleTarget());
    return rig;
}

inline const Clip& getSampleClip(std::string_view name) {
    return *std::ranges::find(getTallRig()->model->clips, name, &Clip::name);
}

inline std::vector<Affine3f> sampleModelPose(const retarget::RetargetRig& rig, const Clip& clip, float seconds) {
    return toModelSpace(rig.skeleton(), animation::samplePose(rig.skeleton(), clip, seconds));
}

/// Returns the maximum distance between a mapped joint in `otherClip` and the same joint in `clip` after `transform`.
inline float measureJointError(const retarget::RetargetRig& rig, const Clip& clip,
                               const retarget::RetargetRig& otherRig, const Clip& otherClip,
                               const Affine3f& transform = Affine3f::Identity()) {
    float maxDistance = 0;
    for (int frame = 0; frame < animation::countFrames(clip); frame += 4) {
        const auto first = sampleModelPose(rig, clip, animation::getFrameTime(clip, frame));
        const auto second = sampleModelPose(otherRig, otherClip, animation::getFrameTime(clip, frame));
        for (const humanoid::Role role : humanoid::getAllRoles()) {
            if (rig.map.hasRole(role)) {
                const Vector3f expected = transform * Vector3f(first[rig.map[role]].translation());
                const float distance = (expected - second[otherRig.map[role]].translation()).norm();
                maxDistance = std::isnan(distance) ? 1e9F : std::max(maxDistance, distance);
            }
        }
    }
    return maxDistance;
}

}  // namespace rigtailor::test
