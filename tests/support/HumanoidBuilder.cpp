#include "tests/support/HumanoidBuilder.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"

#include <format>

namespace rigtailor::test {
namespace {

constexpr std::array<std::string_view, 4> fingerRoleNames{"index", "middle", "ring", "little"};

/// Returns the landmark positions for the character's left side.
std::map<std::string, Vector3f, std::less<>> makeLandmarks() {
    std::map<std::string, Vector3f, std::less<>> positions{{"origin", {0, 0, 0}},
                                                           {"hips", {0, 0.97F, 0}},
                                                           {"spine", {0, 1.07F, 0}},
                                                           {"chest", {0, 1.19F, -0.01F}},
                                                           {"upperChest", {0, 1.31F, -0.02F}},
                                                           {"neck", {0, 1.48F, -0.02F}},
                                                           {"head", {0, 1.57F, 0}},
                                                           {"headTop", {0, 1.75F, 0.02F}},
                                                           {"jaw", {0, 1.58F, 0.03F}},
                                                           {"eye", {0.03F, 1.65F, 0.08F}},
                                                           {"shoulder", {0.04F, 1.43F, 0}},
                                                           {"upperArm", {0.18F, 1.42F, -0.02F}},
                                                           {"lowerArm", {0.46F, 1.42F, -0.02F}},
                                                           {"hand", {0.72F, 1.42F, -0.02F}},
                                                           {"thumbMetacarpal", {0.745F, 1.41F, 0.005F}},
                                                           {"thumbProximal", {0.77F, 1.405F, 0.03F}},
                                                           {"thumbDistal", {0.795F, 1.4F, 0.05F}},
                                                           {"thumbTip", {0.815F, 1.4F, 0.065F}},
                                                           {"upperLeg", {0.09F, 0.92F, 0}},
                                                           {"lowerLeg", {0.09F, 0.5F, 0.005F}},
                                                           {"foot", {0.09F, 0.08F, -0.02F}},
                                                           {"toes", {0.09F, 0.02F, 0.11F}},
                                                           {"toeTip", {0.09F, 0.02F, 0.19F}}};
    const std::map<std::string, float> xOfFingerJoint{
        {"Metacarpal", 0.745F}, {"Proximal", 0.815F}, {"Intermediate", 0.855F}, {"Distal", 0.88F}, {"Tip", 0.9F}};
    float z = 0.008F;
    for (const std::string_view finger : fingerRoleNames) {
        for (const auto& [joint, x] : xOfFingerJoint) {
            positions[std::string(finger) + joint] = {x, 1.42F, z};
        }
        z -= 0.022F;
    }
    return positions;
}

Vector3f parsePosition(std::string_view text) {
    static const auto landmarks = makeLandmarks();
    if (const auto ends = split(text, '/'); ends.size() == 2) {
        return (parsePosition(ends[0]) + parsePosition(ends[1])) / 2;
    }
    if (const auto meters = split(text, ','); meters.size() == 3) {
        const auto parseCoordinate = [&](size_t axis) { return static_cast<float>(parseNumber(meters[axis]).value()); };
        return {parseCoordinate(0), parseCoordinate(1), parseCoordinate(2)};
    }
    return landmarks.at(std::string(text));
}

std::string replacePlaceholders(std::string_view text, std::string_view marker, std::string_view replacement) {
    std::string result(text);
    for (size_t offset = result.find(marker); offset != std::string::npos;
         offset = result.find(marker, offset + replacement.size())) {
        result.replace(offset, marker.size(), replacement);
    }
    return result;
}

/// `side` is "left", "right" or empty.
void addChain(std::string_view line, const std::string& side, LabeledRig& rig, std::vector<Vector3f>& joints) {
    Skeleton& skeleton = rig.model.skeleton;
    const auto entries = split(line, '>');
    BoneIndex parent = trimWhitespace(entries[0]).empty() ? noBone : skeleton.find(trimWhitespace(entries[0])).value();
    for (const std::string_view entry : std::span(entries).subspan(1)) {
        const auto labelAndPosition = split(trimWhitespace(entry), '~');
        const auto nameAndRole = split(labelAndPosition[0], '@');
        Vector3f joint = parsePosition(labelAndPosition.size() > 1 ? labelAndPosition[1] : nameAndRole.at(1));
        joint.x() *= side == "right" ? -1 : 1;
        const Vector3f offset = parent == noBone ? joint : joint - joints[parent];
        parent = skeleton.add({std::string(nameAndRole[0]), parent}, {.translation = offset});
        joints.push_back(joint);
        if (nameAndRole.size() > 1) {
            std::string role(nameAndRole[1]);
            role[0] = side.empty() ? role[0] : static_cast<char>(role[0] - 'a' + 'A');
            rig.roles[role.insert(0, side)] = parent;
        }
    }
}

}  // namespace

LabeledRig buildHumanoid(const HumanoidSpec& spec) {
    LabeledRig rig;
    std::vector<Vector3f> joints;
    for (const std::string_view line : split(spec.chains, '\n')) {
        const bool isSided = line.contains('%');
        const bool isFinger = line.contains('$');
        for (size_t side = 0; side < (isSided ? 2 : 1); ++side) {
            for (size_t finger = 0; finger < (isFinger ? fingerRoleNames.size() : 1); ++finger) {
                std::string chain = replacePlaceholders(line, "%", spec.sideNames[side]);
                chain = replacePlaceholders(chain, "$", spec.fingerNames[finger]);
                chain = replacePlaceholders(chain, "@finger", std::format("@{}", fingerRoleNames[finger]));
                chain = replacePlaceholders(chain, "~finger", std::format("~{}", fingerRoleNames[finger]));
                addChain(chain, !isSided ? "" : side == 0 ? "left" : "right", rig, joints);
            }
        }
    }
    return rig;
}

}  // namespace rigtailor::test
