#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/commands/ReplyFields.h"
#include "core/operations/spline/SplineOperations.h"
#include "core/spline/RigNodes.h"

#include <nlohmann/json.hpp>

#include <format>

namespace rigtailor::commands {
namespace {

using namespace operations;
using namespace spline;

Json serializeSplineFrame(const std::string& name, const SplineFrame& frame) {
    constexpr int decimals = 7;
    return {{"name", name},
            {"position", toRoundedJsonArray(frame.position, decimals)},
            {"rotation", toRoundedJsonArray(frame.rotation.coeffs(), decimals)},
            {"scale", toRoundedJsonArray(frame.scale, decimals)}};
}

void replyWithPosedSpline(CommandOutput& output, const PosedSpline& posed) {
    const auto& [rig, hasKeys, frame, solution, drivenBones] = posed;
    output.text = std::format("{}, {} and {} along {} m{}\n", formatCount(rig.fk.size(), "FK control"),
                              formatCount(rig.ik.size(), "IK control"), formatCount(rig.joints.size(), "skin joint"),
                              formatFixed(rig.length, 3), hasKeys ? std::format(", at frame {}", frame) : "");
    for (size_t index = 0; index < solution.joints.size(); ++index) {
        const Vector3d& position = solution.joints[index].position;
        output.fields["joints"].push_back(serializeSplineFrame(rig.getJointName(index), solution.joints[index]));
        output.text += std::format("  {:<18}{:>9}{:>9}{:>9}\n", rig.getJointName(index), formatFixed(position.x(), 3),
                                   formatFixed(position.y(), 3), formatFixed(position.z(), 3));
    }
    for (const ControlKind kind : controlKinds) {
        for (size_t index = 0; index < solution.controls[kind].size(); ++index) {
            output.fields["controls"][getControlKey(kind)].push_back(
                serializeSplineFrame(rig.getControlName(kind, index), solution.controls[kind][index].frame));
        }
    }
    const std::vector<RigNode> nodes = buildRigNodes(rig, solution);
    for (const RigNode& node : nodes) {
        output.fields["nodes"].push_back(
            {{"name", node.name}, {"parent", node.parent < 0 ? Json() : Json(nodes[node.parent].name)}});
    }
    for (const auto& [name, boneFrame] : drivenBones) {
        output.fields["bones"].push_back(serializeSplineFrame(name, boneFrame));
    }
    output.fields.update({{"frame", frame}, {"length", rig.length}, {"gap", rig.maxFitError}});
    replyWithWrittenFiles(output);
}

void replyWithStoredSpline(CommandOutput& output, const SplineSection& section) {
    output.fields["settings"] = section.isEmpty() ? Json() : section.save({});
    output.text = section.isEmpty() ? "There is no spline rig.\n" : formatJson(output.fields["settings"]);
}

void replyWithEditedSpline(CommandOutput& output, const SplineSection& section) {
    if (!section.isEmpty()) {
        output.fields["settings"] = section.save({});
    }
}

/// Fills `resetKeys` from the nulls in `settings`, which deserialization skips.
Status runSetSpline(Context& context, const Json& json, CommandOutput& output) {
    auto arguments = deserialize<SetSplineArguments>(json);
    for (const Json changes = json.value("settings", Json()); const auto& entry : changes.items()) {
        if (entry.value().is_null()) {
            arguments.resetKeys.insert(entry.key());
        }
    }
    RT_TRY(const SplineSection section, setSpline(context, arguments));
    replyWithEditedSpline(output, section);
    return {};
}

}  // namespace

std::vector<Command> createSplineCommands() {
    using enum CommandKind;
    return {
        createCommand({"spline.build", Job, "Build and pose a spline rig, and bake it", "spline"}, buildSpline,
                      replyWithPosedSpline),
        createCommand({"spline.get", Query, "Return the settings of a model's spline rig, or of the template"},
                      getSpline, replyWithStoredSpline),
        {"spline.set", Edit, "Add, change or remove a model's spline rig, or the template", "",
         SetSplineArguments::getSchema(), runSetSpline},
        createCommand({"spline.pose", Edit, "Change a spline rig's pose; once it has keys, this sets one"}, poseSpline,
                      replyWithEditedSpline),
        createCommand({"spline.key", Edit, "Set, move or delete a key of a spline rig"}, editSplineKey,
                      replyWithEditedSpline),
    };
}

}  // namespace rigtailor::commands
