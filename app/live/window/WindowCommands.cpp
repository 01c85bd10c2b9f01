#include "app/live/window/WindowCommands.h"

#include "core/base/Paths.h"
#include "core/commands/WindowCommands.h"
#include "core/operations/ClipLookup.h"
#include "ui/widgets/Timeline.h"

#include <nlohmann/json.hpp>

namespace rigtailor::live {
namespace {

Diagnostic makeBadArgumentError(std::string message) {
    return makeError("command.bad-argument", {}, std::move(message));
}

std::vector<std::string> listTimelineClipNames(const ui::EditorContext& context) {
    std::vector<std::string> names;
    for (const ui::TimelineClip& clip : context.playback.source().clips) {
        names.push_back(clip.name.toStdString());
    }
    if (const auto model = context.selectedModel(); model && names.empty()) {
        std::ranges::transform(model->clips, std::back_inserter(names), &Clip::name);
    }
    return names;
}

Status checkTimelineVisible(const ui::shell::MainWindow& window) {
    if (window.findChild<ui::widgets::Timeline*>()->isVisibleTo(&window)) {
        return {};
    }
    return makeError("playback.nothing-to-play", {},
                     "The GUI shows no timeline. Select a model that has clips, or another workspace.");
}

Status handleWorkspace(ui::shell::MainWindow& window, const commands::ShowWorkspaceArguments& arguments) {
    const std::string& name = arguments.name;
    if (!window.getWorkspaceIds().contains(QString::fromStdString(name))) {
        return makeBadArgumentError(std::format("There is no workspace '{}'. Use one of {}.", name,
                                                window.getWorkspaceIds().join(", ").toStdString()));
    }
    window.showWorkspace(QString::fromStdString(name));
    return {};
}

Status handleSelect(ui::shell::MainWindow& window, const commands::SelectArguments& arguments) {
    ui::EditorContext& context = window.context();
    RT_TRY(const ProjectModel entry,
           operations::Context(context.document.session().createSnapshot(), {}).findModel(arguments.assetId));
    const std::string& name = arguments.bone;
    const auto model = context.document.findModel(entry.id);
    const std::optional<BoneIndex> bone = model && !name.empty() ? model->skeleton.find(name) : std::nullopt;
    if (!name.empty() && !bone) {
        return makeBadArgumentError(std::format("The model has no bone '{}'. model.inspect lists its bones.", name));
    }
    context.selection.select(entry.id, bone.value_or(noBone));
    return {};
}

Status handleClip(ui::shell::MainWindow& window, const commands::SelectClipArguments& arguments) {
    RT_CHECK(checkTimelineVisible(window));
    ui::Playback& playback = window.context().playback;
    const std::vector<ui::TimelineClip>& timelineClips = playback.source().clips;
    const std::string& name = arguments.clip;
    if (name.empty() && timelineClips.empty()) {
        playback.selectClip(-1);
        return {};
    }
    Model clipList;
    for (std::string& clipName : listTimelineClipNames(window.context())) {
        clipList.clips.push_back({.name = std::move(clipName)});
    }
    RT_TRY(const size_t index, operations::findClip(clipList, name));
    if (timelineClips.empty()) {
        playback.selectClip(static_cast<int>(index));
    } else if (timelineClips[index].frameCount > 0) {
        playback.selectSourceClip(static_cast<int>(index));
    } else {
        return makeBadArgumentError(std::format("The clip '{}' cannot be played. Choose another.", name));
    }
    return {};
}

Status handlePlay(ui::shell::MainWindow& window, const commands::PlayArguments& arguments) {
    RT_CHECK(checkTimelineVisible(window));
    ui::Playback& playback = window.context().playback;
    playback.setSpeed(arguments.speed.value_or(playback.speed()));
    playback.setLooping(arguments.isLooping.value_or(playback.isLooping()));
    playback.setPlaying(true);
    return {};
}

Status handlePause(ui::shell::MainWindow& window, const Json& /*arguments*/) {
    window.context().playback.setPlaying(false);
    return {};
}

Status handleSeek(ui::shell::MainWindow& window, const commands::SeekArguments& arguments) {
    RT_CHECK(checkTimelineVisible(window));
    ui::Playback& playback = window.context().playback;
    if (arguments.frame.has_value() == arguments.seconds.has_value()) {
        return makeBadArgumentError("Give either 'frame' or 'seconds'.");
    }
    if (playback.frameCount() == 0) {
        return makeBadArgumentError("No clip is selected. Select one with playback.clip.");
    }
    if (arguments.frame >= playback.frameCount() || arguments.seconds > playback.duration() + 1e-3F) {
        return makeBadArgumentError(std::format("'frame' takes 0 to {} in this clip, and 'seconds' 0 to {:.3f}.",
                                                playback.frameCount() - 1, playback.duration()));
    }
    if (arguments.frame) {
        playback.seekFrame(*arguments.frame);
    } else {
        playback.seekSeconds(*arguments.seconds);
    }
    return {};
}

template <class Arguments, auto handle>
Status runHandler(ui::shell::MainWindow& window, const Json& arguments) {
    return handle(window, deserialize<Arguments>(arguments));
}

}  // namespace

WindowCommand findWindowCommand(std::string_view command) {
    static const std::map<std::string_view, WindowCommand> handlers{
        {"window.state", [](ui::shell::MainWindow&, const Json&) { return Status(); }},
        {"window.workspace", runHandler<commands::ShowWorkspaceArguments, handleWorkspace>},
        {"window.select", runHandler<commands::SelectArguments, handleSelect>},
        {"playback.clip", runHandler<commands::SelectClipArguments, handleClip>},
        {"playback.play", runHandler<commands::PlayArguments, handlePlay>},
        {"playback.pause", handlePause},
        {"playback.seek", runHandler<commands::SeekArguments, handleSeek>},
    };
    const auto found = handlers.find(command);
    return found == handlers.end() ? nullptr : found->second;
}

Json serializeWindowState(ui::shell::MainWindow& window) {
    const ui::EditorContext& context = window.context();
    const ui::Playback& playback = context.playback;
    Json models = Json::array();
    for (const ProjectModel& model : context.document.project().models) {
        models.push_back({{"asset_id", model.id}, {"path", formatPath(model.path)}});
    }
    const AssetId selected = context.selection.model();
    const auto model = context.selectedModel();
    const BoneIndex bone = context.selection.bone();
    const std::vector<std::string> clips = listTimelineClipNames(context);
    const int clip = playback.source().clips.empty() ? playback.getClipIndex(selected) : playback.getSourceClipIndex();
    return {{"workspace", window.workspaceId().toStdString()},
            {"models", models},
            {"asset_id", selected != 0 ? Json(selected) : Json()},
            {"bone", model && bone != noBone ? Json(model->skeleton.bones[bone].name) : Json()},
            {"clips", clips},
            {"clip", clip >= 0 ? Json(clips[clip]) : Json()},
            {"frame", playback.frame()},
            {"frames", playback.frameCount()},
            {"seconds", playback.getSeconds()},
            {"playing", playback.isPlaying()}};
}

}  // namespace rigtailor::live
