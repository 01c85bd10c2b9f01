#include "core/formats/vrd/VrdWriter.h"

#include "core/base/Numbers.h"

#include <format>

namespace rigtailor::vrd {
namespace {

std::string formatVrdVector(const Vector3d& vector) {
    return std::format("{} {} {}", formatFixed(vector.x(), 4), formatFixed(vector.y(), 4), formatFixed(vector.z(), 4));
}

std::string formatVrdRotation(const Eigen::Quaterniond& rotation) {
    return formatVrdVector(rotationToEuler(rotation.toRotationMatrix()) * toDegrees(1.0));
}

}  // namespace

std::string writeVrd(std::span<const HelperBone> helpers, const studio::StudioSkeleton& bones) {
    const auto getName = [&](BoneIndex bone) {
        const std::string_view name = bones[bone].name;
        return name.substr(name.contains('.') ? name.find('.') + 1 : 0);
    };
    std::string text;
    for (const HelperBone& helper : helpers) {
        const Vector3d basePosition = bones[helper.bone].parentFromBone.translation();
        text += std::format("{}<helper> {} {} {} {}\n<basepos> {}\n", text.empty() ? "" : "\n", getName(helper.bone),
                            getName(bones[helper.bone].parent), getName(bones[helper.control].parent),
                            getName(helper.control), formatVrdVector(basePosition));
        for (const HelperTrigger& trigger : helper.triggers) {
            text += std::format("<trigger> {}  {}  {}  {}\n", formatFixed(toDegrees(trigger.toleranceRadians), 2),
                                formatVrdRotation(trigger.control), formatVrdRotation(trigger.rotation),
                                formatVrdVector(trigger.position - basePosition));
        }
    }
    return text;
}

}  // namespace rigtailor::vrd
