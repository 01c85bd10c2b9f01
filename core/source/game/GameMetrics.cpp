#include "core/source/game/GameMetrics.h"

#include "core/base/Numbers.h"

namespace rigtailor::source {
namespace {

/// Returns `noBone` unless both `rig` and its reference have the bone `shortName`.
BoneIndex findAnimatedBone(const GameRig& rig, std::string_view shortName) {
    const BoneIndex bone = findBipedBone(rig.bones, shortName);
    return bone == noBone || rig.referenceBones[bone] == noBone ? noBone : bone;
}

std::vector<studio::StudioPose> computeGamePoses(const GameRig& rig, std::span<const studio::StudioPose> stockFrames) {
    const auto computePose = [&](const studio::StudioPose& frame) { return computeGamePose(rig, frame); };
    return stockFrames | std::views::transform(computePose) | std::ranges::to<std::vector>();
}

/// Returns the angle in radians between the thigh and the calf of the leg that ends at `foot`.
double computeKneeAngle(const GameRig& rig, const studio::StudioPose& pose, BoneIndex foot) {
    const Isometry3d& thighFromCalf = pose[rig.bones[foot].parent];
    const Vector3d calf = thighFromCalf.linear() * pose[foot].translation();
    return std::atan2(thighFromCalf.translation().cross(calf).norm(), thighFromCalf.translation().dot(calf));
}

double measureMaxGroundOffset(const GameRig& rig, const StockClips& clips) {
    double maxOffset = 0;
    for (const studio::StudioClip* clip : {&clips.idle, &clips.walk, &clips.crouch}) {
        maxOffset = std::max(
            maxOffset, std::abs(measureGroundOffset(rig, clip->frames).value_or(GroundOffset()).getExtremeOffset()));
    }
    return maxOffset;
}

/// Minimizes `computeCost` by a line search with decreasing steps, within `maxChange` of `tuning.heightOffset`.
TrickTuning optimizeHeight(TrickTuning tuning, double maxChange,
                           const std::function<double(const TrickTuning&)>& computeCost) {
    const double start = *tuning.heightOffset;
    double minCost = computeCost(tuning);
    for (const double step : {8.0, -8.0, 2.0, -2.0, 0.5, -0.5, 0.1, -0.1}) {
        for (TrickTuning next = tuning; std::abs(*next.heightOffset + step - start) <= maxChange + 0.01 &&
                                        std::abs(*next.heightOffset + step) <= 1000;) {
            next.heightOffset = std::round((*next.heightOffset + step) * 10) / 10 + 0.0;
            const double cost = computeCost(next);
            if (cost >= minCost) {
                break;
            }
            minCost = cost;
            tuning = next;
        }
    }
    return tuning;
}

}  // namespace

std::optional<GroundOffset> measureGroundOffset(const GameRig& rig, std::span<const studio::StudioPose> stockFrames) {
    return measurePosedGroundOffset(rig, computeGamePoses(rig, stockFrames));
}

std::optional<GroundOffset> measurePosedGroundOffset(const GameRig& rig, std::span<const studio::StudioPose> poses) {
    const studio::StudioPose bind = computeUprightBindPose(rig.bones, rig.rootRotation);
    std::vector<std::pair<BoneIndex, double>> bindHeights;
    for (const char* name : {"L_Foot", "R_Foot"}) {
        if (const BoneIndex ankle = findAnimatedBone(rig, name); ankle != noBone) {
            bindHeights.emplace_back(ankle, computeModelFromBone(rig.bones, bind, ankle).translation().z());
        }
    }
    if (bindHeights.empty() || poses.empty()) {
        return std::nullopt;
    }
    constexpr double infinity = std::numeric_limits<double>::infinity();
    GroundOffset offset{infinity, -infinity};
    for (const studio::StudioPose& pose : poses) {
        double minHeight = infinity;
        for (const auto& [ankle, bindHeight] : bindHeights) {
            const double height = computeModelFromBone(rig.bones, pose, ankle).translation().z() - bindHeight;
            minHeight = std::min(minHeight, height);
        }
        offset = {std::min(offset.min, minHeight), std::max(offset.max, minHeight)};
    }
    return offset;
}

std::optional<double> measureKneeBend(const GameRig& rig, std::span<const studio::StudioPose> lockedPoses,
                                      std::span<const studio::StudioPose> unlockedPoses) {
    std::optional<double> maxBend;
    for (const char* name : {"L_Foot", "R_Foot"}) {
        const BoneIndex foot = findAnimatedBone(rig, name);
        if (foot == noBone || rig.bones[foot].parent == noBone) {
            continue;
        }
        for (const auto& [locked, unlocked] : std::views::zip(lockedPoses, unlockedPoses)) {
            const double bend = computeKneeAngle(rig, locked, foot) - computeKneeAngle(rig, unlocked, foot);
            maxBend = std::max(maxBend.value_or(0), toDegrees(bend));
        }
    }
    return maxBend;
}

void measureHandOffsets(GameMetrics& metrics, const GameRig& rig, const studio::StudioPose& pose,
                        const studio::StudioSkeleton& reference, const studio::StudioPose& stockPose) {
    for (const auto& [name, offset] :
         {std::pair("L_Hand", &metrics.leftHandOffset), {"R_Hand", &metrics.rightHandOffset}}) {
        if (const BoneIndex hand = findAnimatedBone(rig, name); hand != noBone) {
            *offset = (computeModelFromBone(rig.bones, pose, hand).translation() -
                       computeModelFromBone(reference, stockPose, rig.referenceBones[hand]).translation())
                          .norm();
        }
    }
}

GameMetrics measureRig(const GameRig& rig, const studio::StudioSkeleton& reference, const StockClips& clips) {
    const std::vector<studio::StudioPose> standing = computeGamePoses(rig, clips.idle.frames);
    GameMetrics metrics{measurePosedGroundOffset(rig, standing), measureGroundOffset(rig, clips.walk.frames),
                        measureGroundOffset(rig, clips.crouch.frames)};
    const studio::StudioPose& aim = clips.aim.frames.front();
    measureHandOffsets(metrics, rig, computeGamePose(rig, aim), reference, aim);
    metrics.kneeBend = measureKneeBend(rig, standing, computeGamePoses(removeLocks(rig), clips.idle.frames));
    return metrics;
}

TrickTuning suggestTuning(const GameModel& model, const StockClips& clips, const TrickTuning& fixed) {
    const TrickTuning current = getCurrentTuning(model);
    const auto computeCost = [&](const TrickTuning& tuning) {
        // The 0.02 terms only break ties.
        return measureMaxGroundOffset(buildGeneratedRig(model, tuning), clips) +
               0.02 * std::abs(*tuning.heightOffset - *current.heightOffset) +
               0.02 * std::abs(tuning.footLocks.value_or(*current.footLocks).position - current.footLocks->position);
    };
    std::vector<std::optional<LockWeights>> candidates{fixed.footLocks};
    if (!fixed.footLocks && !getFootChains(model).empty()) {
        for (int tenths = 0; tenths <= 10; ++tenths) {
            candidates.emplace_back(LockWeights{tenths / 10.0, current.footLocks->rotation});
        }
    }
    const TrickTuning unlocked = optimizeHeight({current.heightOffset, LockWeights{0}}, 1000, computeCost);
    const double maxChange = std::max(2.0, std::abs(*unlocked.heightOffset - *current.heightOffset));
    TrickTuning best;
    double minCost = 0;
    for (const std::optional<LockWeights>& locks : candidates) {
        const TrickTuning tuning = fixed.heightOffset
                                       ? TrickTuning{fixed.heightOffset, locks}
                                       : optimizeHeight({current.heightOffset, locks}, maxChange, computeCost);
        if (const double cost = computeCost(tuning); !best.heightOffset || cost < minCost) {
            best = tuning;
            minCost = cost;
        }
    }
    return best;
}

}  // namespace rigtailor::source
