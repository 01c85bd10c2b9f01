#include "core/humanoid/RestPose.h"

namespace rigtailor::humanoid {
namespace {

BodyFrame getFallbackFrame(const JointPositions& joints, const HumanoidMap& map) {
    BodyFrame frame;
    for (const Role role : {Role::LeftUpperArm, Role::LeftUpperLeg}) {
        if (map.hasRole(role) && map.hasRole(getMirrorRole(role))) {
            const Vector3f axis = (joints[map[role]] - joints[map[getMirrorRole(role)]]).normalized().cross(frame.up);
            frame.forward = axis.norm() > 0.1F ? axis.normalized() : frame.forward;
        }
    }
    return frame;
}

}  // namespace

RestPose measureRestPose(const Skeleton& skeleton, Pose pose, const HumanoidMap& map) {
    const JointPositions joints = computeJointPositions(skeleton, pose);
    const BodyFrame frame = findBodyFrame(skeleton, joints, map).value_or(getFallbackFrame(joints, map));
    return {std::move(pose), frame, measureOrientations(joints, map, frame)};
}

Result<Pose> computeTPose(const Model& model, const HumanoidMap& map) {
    Pose pose = selectBodyPose(model, map);
    if (!findBodyFrame(model.skeleton, computeJointPositions(model.skeleton, pose), map)) {
        return makeError("map.no-body", {},
                         "A T-pose needs both upper arms and both upper legs mapped, and a pose or clip in which they "
                         "form a plausible body. Correct the map first.");
    }
    const auto [rest, frame, orientations] = measureRestPose(model.skeleton, std::move(pose), map);
    return rotateRoles(model.skeleton, rest, map, frame, computeAlignment(orientations, getTPoseOrientations()));
}

}  // namespace rigtailor::humanoid
