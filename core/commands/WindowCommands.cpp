#include "core/commands/WindowCommands.h"

#include "core/commands/Command.h"
#include "core/operations/CommonArguments.h"

namespace rigtailor::commands {
namespace {

/// Registers a command for listing and validation only.
template <class Arguments = operations::NoArguments>
Command createWindowCommand(std::string name, std::string summary) {
    return {std::move(name),
            CommandKind::Playback,
            std::move(summary),
            "",
            Arguments::getSchema(),
            [](operations::Context&, const Json&, CommandOutput&) -> Status {
                return makeError(
                    "live.no-window", {},
                    "This command needs a running GUI. Start `rigtailor --listen FILE`, and use --connect.");
            }};
}

}  // namespace

RT_SCHEMA(ShowWorkspaceArguments, describeArgument(&T::name, "name", "As for --workspace").required())
RT_SCHEMA(SelectArguments, operations::describeAssetId(&T::assetId),
          describeArgument(&T::bone, "bone", "A bone's name"))
RT_SCHEMA(ScreenshotArguments, describeArgument(&T::path, "path", "A .png file").required())
RT_SCHEMA(SelectClipArguments,
          describeArgument(&T::clip, "clip", "By name or by index from 0; empty for the rest pose").required())
RT_SCHEMA(PlayArguments, describeArgument(&T::speed, "speed", "1 is real time").range(0.01, 10),
          describeArgument(&T::isLooping, "loop", "Whether to loop the clip"))
RT_SCHEMA(SeekArguments, describeArgument(&T::frame, "frame", "The zero-based frame index").range(0, 1e9),
          describeArgument(&T::seconds, "seconds", "The time, as an alternative to frame").range(0, 1e9))

std::vector<Command> createWindowCommands() {
    return {
        createWindowCommand("window.state", "Return the GUI state: workspace, models, selection, clip and frame"),
        createWindowCommand<ShowWorkspaceArguments>("window.workspace", "Show a workspace"),
        createWindowCommand<SelectArguments>("window.select", "Select a model, and one of its bones"),
        createWindowCommand<ScreenshotArguments>("window.screenshot",
                                                 "Save a screenshot of the GUI after its jobs finish"),
        createWindowCommand<SelectClipArguments>("playback.clip", "Select a timeline clip"),
        createWindowCommand<PlayArguments>("playback.play", "Play the timeline"),
        createWindowCommand("playback.pause", "Pause the timeline"),
        createWindowCommand<SeekArguments>("playback.seek", "Pause on a frame of the timeline"),
        createWindowCommand("events", "Print montage notifies as they fire, one per line, until the GUI closes"),
    };
}

}  // namespace rigtailor::commands
