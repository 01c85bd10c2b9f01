#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/commands/ReplyFields.h"
#include "core/operations/pose/PlaybackOperations.h"
#include "core/operations/pose/PoseEditing.h"
#include "core/operations/pose/PoseExport.h"

#include <nlohmann/json.hpp>

namespace rigtailor::commands {
namespace {

using namespace operations;

void replyWithBake(CommandOutput& output, const pose::BakedPose& baked) {
    output.fields = {{"clip", baked.clip.name}, {"duration", baked.clip.duration}, {"events", Json::array()}};
    for (const pose::BakedEvent& event : baked.events) {
        output.fields["events"].push_back(
            {{"time", toRoundedJson(event.seconds, 6)}, {"name", event.name}, {"montage", event.montage}});
        output.text += std::format("{:8.3f} s  {}\n", event.seconds, event.name);
    }
    for (const auto& [role, residual] : getMaxResiduals(baked)) {
        output.fields["miss"][humanoid::getRoleName(role)] = toRoundedJson(residual, 5);
    }
    replyWithWrittenFiles(output);
}

void replyWithSockets(CommandOutput& output, const ExportedSockets& exported, const ExportSocketsArguments& arguments) {
    const auto serializeVector = [](const Vector3f& vector) { return toRoundedJsonArray(vector.cast<double>(), 5); };
    for (const pose::Socket& socket : exported.sockets) {
        const std::string bone = toValidUtf8(exported.rig.skeleton().bones[socket.bone].name);
        Json entry{{"name", socket.name},
                   {"bone", bone},
                   {"offset", serializeVector(socket.offset)},
                   {"rotation", serializeVector(pose::quaternionToEuler(socket.rotation))},
                   {"size", socket.size},
                   {"position", serializeVector(socket.getRestTransform(exported.rig).translation())},
                   {"from", getSocketOriginName(socket.origin)}};
        if (socket.spacing > 0) {
            entry["spacing"] = socket.spacing;
        }
        output.fields["sockets"].push_back(std::move(entry));
        output.text += std::format("{} on {}: size {} m ({})\n", socket.name, bone, formatFixed(socket.size, 3),
                                   getSocketOriginName(socket.origin));
    }
    output.fields["attachments"] = exported.attachmentLines;
    output.text += arguments.output.empty() ? "\n" + exported.attachmentLines : "";
    replyWithWrittenFiles(output);
}

void replyWithPoseSettings(CommandOutput& output, const pose::PoseSettings& settings) {
    output.fields["settings"] = serialize(settings);
}

void replyWithStoredPose(CommandOutput& output, const ProjectModel& model) {
    output.fields = {{"settings", model.pose.save({})}, {"clip", getStoredPoseClip(model)}};
    output.text = formatJson(output.fields["settings"]);
}

void replyWithPoseSample(CommandOutput& output, const PoseSampleFiles& files) {
    output.fields = {{"model", formatPath(files.model)}, {"settings", formatPath(files.settings)}};
    replyWithWrittenFiles(output);
}

void replyWithMontage(CommandOutput& output, const std::string& name) {
    output.fields["montage"] = name;
    output.text = name.empty() ? "No montage is playing.\n" : name + "\n";
}

}  // namespace

std::vector<Command> createPoseCommands() {
    using enum CommandKind;
    return {
        createCommand({"animation.bake", Job, "Bake pose layers over a clip, as one clip", "bake"}, bakePoseLayers,
                      replyWithBake),
        createCommand(
            {"pose.sockets", Job, "Compute the sockets for hats, glasses and shoes, and export them", "sockets"},
            exportSockets, replyWithSockets),
        createCommand({"animation.upsert", Edit, "Replace some of a model's pose layers"}, upsertPoseLayers,
                      replyWithPoseSettings),
        createCommand({"pose.quick_setup", Edit, "Add a preset pose layer"}, applyPosePreset, replyWithPoseSettings),
        createCommand({"pose.set_clip", Edit, "Select the clip that the GUI plays under a model's pose layers"},
                      setPoseClip),
        createCommand({"pose.get", Query, "Return a model's pose settings"}, getStoredPose, replyWithStoredPose),
        createCommand({"pose.load", Edit, "Load a model's pose settings from a file"}, loadPoseSettings,
                      replyWithPoseSettings),
        createCommand({"pose.save", Job, "Write a model's pose settings to a file, for bake or for another model"},
                      savePoseSettings, replyWithWrittenFiles),
        createCommand({"sample.write_pose", Job,
                       "Write a sample mannequin, and settings that stand it on a slope with a rifle", "pose-sample"},
                      writePoseSample, replyWithPoseSample),
        createCommand({"play_montage", Playback, "Play a montage, or any clip, once over a model's base clip"},
                      playMontage),
        createCommand({"stop_montage", Playback, "Fade out a model's montage"}, stopMontage),
        createCommand({"montage_playing", Playback, "Return the montage that a model is playing"}, getPlayingMontage,
                      replyWithMontage),
        createCommand({"look_at", Playback, "Override a model's look-at target"}, overrideLookTarget),
        createCommand({"clear_look", Playback, "Clear the override set by look_at"}, clearLookTarget),
        createCommand({"set_ik_weight", Playback, "Multiply the weight of one of a model's layers"}, setIkWeight),
    };
}

}  // namespace rigtailor::commands
