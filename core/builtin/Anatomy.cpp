#include "core/builtin/Anatomy.h"

#include "core/humanoid/Matcher.h"

#include <cmath>

namespace rigtailor::builtin {
namespace {

using namespace humanoid;

std::optional<LimbBones> findCompleteLimb(const HumanoidMap& map, const LimbRoles& roles) {
    const std::vector<BoneIndex> bones = map.collectBones({roles.begin(), roles.end()});
    return bones.size() == roles.size() ? std::optional(LimbBones{bones[0], bones[1], bones[2]}) : std::nullopt;
}

/// Returns the inch scale of `body`. The torso has a higher weight, so that short legs do not reduce the mesh width.
float computeInchScale(const Anatomy& body) {
    constexpr float adultTorsoInches = 20;
    constexpr float adultLegInches = 33.5F;
    const LimbBones& leg = body.legs[0];
    const float legLength = (body.joints[leg.lower] - body.joints[leg.upper]).norm() +
                            (body.joints[leg.end] - body.joints[leg.lower]).norm();
    const float torsoLength = (body.computeMidpoint(body.arms) - body.computeMidpoint(body.legs)).norm();
    return 0.65F * torsoLength / adultTorsoInches + 0.35F * legLength / adultLegInches;
}

}  // namespace

std::optional<Anatomy> computeAnatomy(const Model& model) {
    const HumanoidMatch match = matchHumanoid(model);
    const HumanoidMap& map = match.map;
    if (!match.frame || !map.hasRole(Role::Hips) || !map.hasRole(Role::Head)) {
        return std::nullopt;
    }
    Anatomy body{.torso = map.collectBones({Role::Hips, Role::Spine, Role::Chest, Role::UpperChest}),
                 .neck = map[Role::Neck],
                 .head = map[Role::Head],
                 .pose = selectBodyPose(model, map),
                 .left = match.frame->getLeftAxis(),
                 .up = match.frame->up,
                 .forward = match.frame->forward};
    for (size_t index = 0; index < bothSides.size(); ++index) {
        const Side side = bothSides[index];
        const std::optional<LimbBones> arm = findCompleteLimb(map, getArmRoles(side));
        const std::optional<LimbBones> leg = findCompleteLimb(map, getLegRoles(side));
        if (!arm || !leg) {
            return std::nullopt;
        }
        body.arms[index] = *arm;
        body.legs[index] = *leg;
        body.legs[index].digits[0] = map.collectBones({toSide(Role::LeftToes, side)});
        for (const Finger finger : allFingers) {
            body.arms[index].digits[static_cast<size_t>(finger)] = map.collectBones(
                {getFingerRole(side, finger, 0), getFingerRole(side, finger, 1), getFingerRole(side, finger, 2)});
        }
    }
    body.joints = computeJointPositions(model.skeleton, body.pose);
    body.inch = computeInchScale(body);
    return std::isnormal(body.inch) ? std::optional(std::move(body)) : std::nullopt;
}

}  // namespace rigtailor::builtin
