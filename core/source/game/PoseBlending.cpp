#include "core/source/game/PoseBlending.h"

#include <algorithm>

namespace rigtailor::source {

Isometry3d blendTransforms(const Isometry3d& from, const Isometry3d& to, double weight) {
    if (weight <= 0 || weight >= 1) {
        return weight <= 0 ? from : to;
    }
    const Vector3d position = from.translation() + weight * (to.translation() - from.translation());
    return Eigen::Translation3d(position) *
           Quaterniond(from.linear()).slerp(weight, Quaterniond(to.linear())).normalized();
}

studio::StudioPose samplePose(std::span<const studio::StudioPose> frames, double frame) {
    frame = std::clamp(frame, 0.0, static_cast<double>(frames.size() - 1));
    const auto index = static_cast<size_t>(frame);
    const double fraction = frame - static_cast<double>(index);
    studio::StudioPose pose = frames[index];
    for (size_t bone = 0; fraction > 0 && bone < pose.size(); ++bone) {
        pose[bone] = blendTransforms(pose[bone], frames[index + 1][bone], fraction);
    }
    return pose;
}

std::vector<Isometry3d> computeModelSpacePose(const studio::StudioSkeleton& bones, const studio::StudioPose& pose) {
    std::vector<Isometry3d> modelFromBone = pose;
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        if (bones[bone].parent != noBone) {
            modelFromBone[bone] = modelFromBone[bones[bone].parent] * pose[bone];
        }
    }
    return modelFromBone;
}

}  // namespace rigtailor::source
