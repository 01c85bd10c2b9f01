#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/commands/ReplyFields.h"
#include "core/operations/retarget/MotionOperations.h"
#include "core/operations/retarget/ReportFile.h"
#include "core/operations/retarget/RetargetOperations.h"

#include <nlohmann/json.hpp>

namespace rigtailor::commands {
namespace {

using namespace operations;
using namespace retarget;

std::string formatReportTable(const RetargetReport& report) {
    const auto getColumnWidth = [](Metric metric) {
        return std::max<size_t>(std::string_view(getMetricLabels(metric).label).size() + 4, 14);
    };
    std::string names = "Result   Frames";
    std::string units(names.size(), ' ');
    for (const Metric metric : allMetrics) {
        names += std::format("{:>{}}", getMetricLabels(metric).label, getColumnWidth(metric));
        units += std::format("{:>{}}", getMetricLabels(metric).unit, getColumnWidth(metric));
    }
    std::string text = names + "  Clip\n" + units + "\n";
    for (const ClipEvaluation& clip : report.clips) {
        text += std::format("{:<7}{:>8}", getRatingLabel(clip.rating), clip.times.size());
        for (const Metric metric : allMetrics) {
            text += std::format("{:>{}}", formatWorstMean(clip, metric), getColumnWidth(metric));
        }
        text += std::format("  {}\n", toValidUtf8(clip.name));
    }
    return std::format("{}Values are means for the worst limb; the source's values are in parentheses. Result: {}.\n",
                       text, getRatingLabel(report.getRating()));
}

void replyWithReport(CommandOutput& output, const RetargetReply& reply) {
    if (reply.report) {
        output.fields = serializeRetargetReport(*reply.report, false);
        output.text = formatReportTable(*reply.report);
        replyWithWrittenFiles(output);
        return;
    }
    const auto serializeRoles = [](std::span<const humanoid::Role> roles) {
        Json names = Json::array();
        for (const humanoid::Role role : roles) {
            names.push_back(humanoid::getRoleName(role));
        }
        return names;
    };
    output.fields = {{"missing_source", serializeRoles(reply.missingSourceRoles)},
                     {"missing", serializeRoles(reply.missingTargetRoles)},
                     {"verdict", getRatingName(Rating::Fail)},
                     {"clips", Json::array()}};
    output.text = "No clip was evaluated and nothing was written. Result: Fail.\n";
}

Json reportClipMotion(CommandOutput& output, const MeasuredClip& clip) {
    constexpr std::array handNames{"left", "right"};
    const ClipMotion& motion = clip.motion;
    const animation::RootMotion& root = motion.root;
    Json entry{{"name", clip.name},
               {"duration", toRoundedJson(clip.duration)},
               {"travel", toRoundedJson(root.computeDistance())},
               {"speed", toRoundedJson(root.computeSpeed())},
               {"turn_deg", toRoundedJson(root.computeYawDegrees())},
               {"hands", Json::object()}};
    for (size_t side = 0; side < motion.hands.size(); ++side) {
        if (const std::optional<Release>& release = motion.hands[side]) {
            entry["hands"][handNames[side]] = {{"frame", release->frame},
                                               {"time", toRoundedJson(release->seconds)},
                                               {"speed", toRoundedJson(release->speed)},
                                               {"position", toRoundedJsonArray(release->position.cast<double>())},
                                               {"direction", toRoundedJsonArray(release->direction.cast<double>())}};
        }
    }
    output.text += std::format("{}: root moves {:.2f} m at {:.2f} m/s and rotates {} degrees", toValidUtf8(clip.name),
                               root.computeDistance(), root.computeSpeed(), formatFixed(root.computeYawDegrees(), 0));
    if (const std::optional<size_t> side = clip.throwingHand) {
        entry["release_hand"] = handNames[*side];
        output.text += std::format("; the {} hand is fastest at frame {} ({:.2f} m/s)", handNames[*side],
                                   motion.hands[*side]->frame, motion.hands[*side]->speed);
    }
    output.text += '\n';
    return entry;
}

void replyWithPlacement(CommandOutput& output, const Placement& placement, Json& entry) {
    const float yaw = std::remainder(toDegrees(placement.ground.yaw), 360.0F);
    const Vector3f& offset = placement.ground.position;
    entry["placement"] = {{"scale", toRoundedJson(placement.scale)},
                          {"yaw_deg", toRoundedJson(yaw)},
                          {"offset", toRoundedJsonArray(offset.cast<double>())},
                          {"delay", toRoundedJson(placement.delay)}};
    output.text += std::format("  Scale by {:.3f}, rotate by {} degrees, move by {},0,{} and start at {} s.\n",
                               placement.scale, formatFixed(yaw, 1), formatFixed(offset.x(), 3),
                               formatFixed(offset.z(), 3), formatFixed(placement.delay, 3));
}

void replyWithMotion(CommandOutput& output, const MeasuredMotion& reply) {
    output.fields["root"] = reply.rootBone;
    if (reply.headHeight > 0) {
        output.fields["head_height"] = toRoundedJson(reply.headHeight);
    }
    for (const MeasuredClip& clip : reply.clips) {
        Json entry = reportClipMotion(output, clip);
        if (clip.placement) {
            replyWithPlacement(output, *clip.placement, entry);
        }
        output.fields["clips"].push_back(std::move(entry));
    }
    replyWithWrittenFiles(output);
}

}  // namespace

std::vector<Command> createRetargetCommands() {
    using enum CommandKind;
    return {
        createCommand(
            {"animation.retarget", Job, "Retarget clips from one humanoid to another, and evaluate them", "retarget"},
            retargetLibrary, replyWithReport),
        createCommand({"animation.compare", Job, "Evaluate a clip that another program retargeted", "compare"},
                      compareRetargetedClip, replyWithReport),
        createCommand(
            {"animation.retarget_preview", Query, "Evaluate one or all clips between two models of the project"},
            previewRetargeting, replyWithReport),
        createCommand({"animation.retarget_set", Edit,
                       "Choose the source and target, their reference poses, and the target's options"},
                      setRetargetSettings),
        createCommand(
            {"sample.write_retarget", Job, "Write two sample mannequins to retarget between", "retarget-sample"},
            writeRetargetSample,
            [](CommandOutput& output, const std::array<fs::path, 2>& files) {
                output.fields = {{"source", formatPath(files[0])}, {"target", formatPath(files[1])}};
                replyWithWrittenFiles(output);
            }),
        createCommand({"animation.root_motion", Job,
                       "Measure each clip's root motion and fastest hand, and align its root to goals", "motion"},
                      measureMotion, replyWithMotion),
        createCommand(
            {"animation.place_clip", Edit,
             "Set the root alignment of a clip that is retargeted onto a model, or fit the model to a head height"},
            setClipGoal),
    };
}

}  // namespace rigtailor::commands
