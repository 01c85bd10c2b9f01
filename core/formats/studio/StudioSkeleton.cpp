#include "core/formats/studio/StudioSkeleton.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"

#include <cmath>
#include <ranges>

namespace rigtailor::studio {

std::optional<BoneIndex> findBone(const StudioSkeleton& skeleton, std::string_view name) {
    for (BoneIndex bone = 0; bone < std::ssize(skeleton); ++bone) {
        if (equalsIgnoringCase(skeleton[bone].name, name)) {
            return bone;
        }
    }
    return std::nullopt;
}

std::vector<Isometry3d> toModelSpace(const StudioSkeleton& skeleton) {
    std::vector<Isometry3d> modelFromBone;
    modelFromBone.reserve(skeleton.size());
    for (const auto& [name, parent, parentFromBone] : skeleton) {
        modelFromBone.push_back(parent == noBone ? parentFromBone : modelFromBone[parent] * parentFromBone);
    }
    return modelFromBone;
}

Isometry3d qcNumbersToTransform(std::span<const double, 6> numbers) {
    Isometry3d transform = Isometry3d::Identity();
    transform.translation() = Vector3d(numbers[0], numbers[1], numbers[2]);
    transform.linear() = eulerToRotation(Vector3d(numbers[5], numbers[3], numbers[4]) * toRadians(1.0));
    return transform;
}

std::string formatQcTransform(const Isometry3d& transform) {
    const Vector3d position = transform.translation();
    const Vector3d degrees = rotationToEuler(transform.linear()) * toDegrees(1.0);
    const std::array numbers{position.x(), position.y(), position.z(), degrees.y(), degrees.z(), degrees.x()};
    return joinText(numbers | std::views::transform([](double number) { return formatFixed(number); }), " ");
}

}  // namespace rigtailor::studio
