#include "core/builtin/StockClips.h"

#include "core/base/Numbers.h"
#include "core/builtin/StockClipsPoser.h"
#include "core/math/SmoothStep.h"

namespace rigtailor::builtin {
namespace {

struct BodySide {
    std::string prefix;
    double sign;  ///< 1 for the left side, -1 for the right.
    double phase;
};

const std::array<BodySide, 2> bodySides{{{"L_", 1, 0.5}, {"R_", -1, 0}}};

/// Returns a cosine with a period of 1 in `phase`.
double evaluateCycle(double phase) {
    return std::cos(2 * std::numbers::pi * phase);
}

double computeLegLength(const StockPoser& poser) {
    return poser.getLength("L_Calf") + poser.getLength("L_Foot");
}

/// Positions the hips `height` leg lengths above the ankles, and interpolates the rotation from `hips` to `chest`.
void poseTorso(StockPoser& poser, double height, const Vector3d& hips, const Vector3d& chest, const Vector3d& head) {
    const double bindHeight = poser.getBindPosition("L_Thigh").z() - poser.getBindPosition("L_Foot").z();
    poser.translatePelvis({0, 0, height * computeLegLength(poser) - bindHeight});
    for (int index = 0; const char* bone : {"Pelvis", "Spine", "Spine1", "Spine2", "Spine4"}) {
        poser.rotateBone(bone, hips + (chest - hips) * (0.25 * index++));
    }
    poser.rotateBone("Neck1", (chest + head) / 2);
    poser.rotateBone("Head1", head);
}

/// `offset` is relative to the point below the hip, in leg lengths. A positive `pitch` raises the heel.
void poseLeg(StockPoser& poser, const BodySide& side, const Vector3d& offset, double pitch, double yaw) {
    Vector3d groundPoint = poser.getBindPosition(side.prefix + "Thigh");
    groundPoint.z() = poser.getBindPosition(side.prefix + "Foot").z();
    poser.solveLeg(side.prefix, groundPoint + offset * computeLegLength(poser), {1, std::tan(toRadians(yaw)), 0.2});
    poser.rotateBone(side.prefix + "Foot", {0, pitch, yaw});
    poser.rotateBone(side.prefix + "Toe0", {0, std::min(pitch, 0.3 * pitch), yaw});
}

struct Gait {
    double halfStride;  ///< All members are in leg lengths.
    double center;      ///< The forward offset of the stride's center from the hip.
    double width;
};

/// The heel strike is at `phase` 0, and the foot stays flat until the opposite heel strike.
void poseStep(StockPoser& poser, const BodySide& side, double phase, const Gait& gait) {
    const double step = std::fmod(phase + side.phase, 1.0);
    // The foot's velocity matches the ground's at both ends of the swing.
    const double forward = 1 - 4 * step + 4 * smoothStep(0.5, 1, step);
    const double lift = 0.15 * smoothStep(0.5, 0.68, step) * (1 - smoothStep(0.68, 1, step));
    const double pitch = 46 * smoothStep(0.5, 0.67, step) * (1 - smoothStep(0.67, 0.93, step)) -
                         10 * (smoothStep(0.85, 1, step) + 1 - smoothStep(0, 0.1, step));
    poseLeg(poser, side, {gait.center + gait.halfStride * forward, side.sign * gait.width, lift}, pitch, 4 * side.sign);
}

/// Poses the arm on `side`. `wrist` is relative to the shoulder, in arm lengths.
void poseArm(StockPoser& poser, const BodySide& side, const Vector3d& wrist, const Vector3d& elbow, double grip) {
    const double length = poser.getLength(side.prefix + "Forearm") + poser.getLength(side.prefix + "Hand");
    poser.solveArm(side.prefix, poser.getPosition(side.prefix + "UpperArm") + wrist * length, elbow);
    for (const char* finger : {"1", "2", "3", "4"}) {
        for (const char* joint : {"", "1", "2"}) {
            poser.curlBone(std::format("{}Finger{}{}", side.prefix, finger, joint), grip);
        }
    }
}

void poseLoweredArm(StockPoser& poser, const BodySide& side, double forward, double reach) {
    poseArm(poser, side, Vector3d(forward, 0.17 * side.sign, -1).normalized() * reach, {-1, 0.25 * side.sign, 0}, 8);
}

void poseIdle(StockPoser& poser, double phase) {
    poseTorso(poser, 0.988 + 0.002 * evaluateCycle(phase), {0, 0, 0},
              {0, 1.2 * evaluateCycle(phase), 2 * evaluateCycle(phase + 0.25)},
              {0, evaluateCycle(phase - 0.1), 7 * evaluateCycle(phase + 0.25)});
    for (const BodySide& side : bodySides) {
        poseLeg(poser, side, {-0.03, 0.015 * side.sign, 0}, 0, 7 * side.sign);
        poseLoweredArm(poser, side, 0.08 + 0.015 * evaluateCycle(phase - 0.1), 0.98);
    }
}

void poseWalk(StockPoser& poser, double phase) {
    poseTorso(poser, 0.958 - 0.026 * evaluateCycle(2 * phase - 0.06), {0, 0, 6 * evaluateCycle(phase)},
              {0, 3, -5 * evaluateCycle(phase)}, {0, evaluateCycle(2 * phase - 0.3), 0});
    for (const BodySide& side : bodySides) {
        poseStep(poser, side, phase, {0.34, -0.01, -0.025});
        const double swing = -evaluateCycle(phase + side.phase - 0.03);
        poseLoweredArm(poser, side, 0.1 + 0.33 * swing, 0.965 - 0.02 * swing);
    }
}

void poseCrouch(StockPoser& poser, double phase) {
    poseTorso(poser, 0.75 - 0.02 * evaluateCycle(2 * phase), {0, 22, 4 * evaluateCycle(phase)},
              {0, 46, -4 * evaluateCycle(phase)}, {0, 8, 0});
    for (const BodySide& side : bodySides) {
        poseStep(poser, side, phase, {0.28, 0.13, 0.02});
        poseLoweredArm(poser, side, 0.25 - 0.14 * evaluateCycle(phase + side.phase), 0.82);
    }
}

/// Poses a rifle stance at the right shoulder, with the left foot forward.
void poseAim(StockPoser& poser, double phase) {
    poseTorso(poser, 0.95, {0, 2, -24}, {0, 5 + 0.8 * evaluateCycle(phase), -32}, {4, 5, -4});
    const auto& [left, right] = bodySides;
    poseLeg(poser, left, {0.17, 0.04, 0}, 0, -5);
    poseLeg(poser, right, {-0.19, -0.06, 0}, 0, -42);
    poseArm(poser, left, {0.7, -0.45, -0.12}, {0, 0.4, -1}, 22);
    poseArm(poser, right, {0.56, 0.03, -0.17}, {-0.2, -0.7, -1}, 38);
    poser.aimBone("L_Hand", {0.8, -0.6, 0.25}, {0, 0.4, -1});
    poser.aimBone("R_Hand", {1, 0.1, 0.15}, {0, -1, 0});
}

studio::StudioClip bakeStockLoop(const studio::StudioSkeleton& reference, std::string name, int stepCount,
                                 void (*applyPose)(StockPoser&, double)) {
    studio::StudioClip clip{std::move(name)};
    for (int frame = 0; frame <= stepCount; ++frame) {
        StockPoser poser(reference);
        applyPose(poser, static_cast<double>(frame % stepCount) / stepCount);
        clip.frames.push_back(poser.pose());
    }
    return clip;
}

}  // namespace

source::StockClips createBuiltInClips(const studio::StudioSkeleton& reference) {
    return {bakeStockLoop(reference, "idle", 90, poseIdle), bakeStockLoop(reference, "walk", 32, poseWalk),
            bakeStockLoop(reference, "crouch", 36, poseCrouch), bakeStockLoop(reference, "aim", 90, poseAim)};
}

}  // namespace rigtailor::builtin
