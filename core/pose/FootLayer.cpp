#include "core/pose/FootLayer.h"

namespace rigtailor::pose {

Result<FootLayer> FootLayer::create(const PoseRig& rig, const FootIkSettings& settings,
                                    std::shared_ptr<const GroundMesh> mesh) {
    WorkingPose rest(rig);
    const float heading = settings.ground.steps ? toRadians(settings.ground.steps->heading) : 0;
    const Vector3f stairDirection = rest.computeHeading(noBone) * yawPitchToQuaternion(heading) * Vector3f::UnitZ();
    FootLayer layer{settings, {settings.ground, stairDirection, std::move(mesh)}};
    layer.ground.settings.normal.normalize();
    RT_TRY(layer.pelvis, rig.requireBone(settings.pelvis, "foot_ik.pelvis"));
    for (size_t side = 0; side < 2; ++side) {
        RT_TRY(layer.legs[side],
               LimbChain::create(rig, side == 0 ? settings.leftLeg : settings.rightLeg,
                                 side == 0 ? "foot_ik.left_leg" : "foot_ik.right_leg", -rig.frame.forward));
        // Some rest poses are not on the floor: many have the hips at the origin.
        const float length = layer.legs[side].measureLength(rest);
        const float height = rig.getRestPosition(layer.legs[side].tip).y();
        layer.ankleHeights[side] = height >= 0 && height < 0.8F * length ? height : 0.1F * length;
    }
    return layer;
}

void FootLayer::apply(WorkingPose& pose, const Vector3f& rootTranslation, float weight, float seconds,
                      FootState& state) const {
    const float alpha = computeSmoothingFactor(settings.smoothing, seconds);
    const float strength = weight * settings.weight;
    const Vector3f up = Vector3f::UnitY();
    const Vector3f hips = pose.getPosition(pelvis);
    const std::optional<GroundHit> start = ground.castRay(hips - rootTranslation);
    if (const std::optional<GroundHit> currentHit = ground.castRay(hips + state.elevation * up); currentHit && start) {
        state.elevation = currentHit->height - start->height;
    }
    std::array<Vector3f, 2> ankles;
    std::array<Quaternionf, 2> footRotations;
    std::array<float, 2> clampedExcess{};
    state.isOffGround = false;
    for (size_t side = 0; side < 2; ++side) {
        ankles[side] = pose.getPosition(legs[side].tip);
        footRotations[side] = pose.getRotationFromRest(legs[side].tip);
        const auto found = ground.castRay({ankles[side].x(), hips.y() + state.elevation, ankles[side].z()});
        const GroundHit hit = found.value_or(GroundHit{state.elevation});
        state.isOffGround = state.isOffGround || !found;
        const float requested = hit.height + ankleHeights[side] * (1 / hit.normal.y() - 1) - state.elevation;
        const float heightOffset = state.elevation + std::clamp(requested, -settings.maxAdjust, settings.maxAdjust);
        clampedExcess[side] = strength * (state.elevation + requested - heightOffset);
        state.heightOffsets[side] += alpha * (strength * heightOffset - state.heightOffsets[side]);
        state.normals[side] += alpha * (up + strength * (hit.normal - up) - state.normals[side]);
    }
    pose.translateBone(pelvis, std::min(state.heightOffsets[0], state.heightOffsets[1]) * up);
    for (size_t side = 0; side < 2; ++side) {
        const LimbChain& leg = legs[side];
        const Vector3f goal = ankles[side] + state.heightOffsets[side] * up;
        const float size = pose.rig().size;
        if ((pose.getPosition(leg.tip) - goal).norm() > 1e-6F * size) {
            leg.solveIk(pose, {goal});
        }
        const Vector3f groundPosition = goal + clampedExcess[side] * up;
        state.results[side] = {groundPosition, (pose.getPosition(leg.tip) - groundPosition).norm()};
        const float contactWeight = 1 - smoothStep(0.04F * size, 0.16F * size, ankles[side].y() - ankleHeights[side]);
        const Quaternionf tilt = computeShortestArc(up, up + contactWeight * (state.normals[side] - up));
        pose.rotateBone(leg.tip, tilt * footRotations[side] * pose.getRotationFromRest(leg.tip).conjugate());
    }
}

}  // namespace rigtailor::pose
