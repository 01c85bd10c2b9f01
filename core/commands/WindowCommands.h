#pragma once

#include "core/operations/Operation.h"

/// The arguments of the commands that a listening GUI executes itself.
namespace rigtailor::commands {

struct ShowWorkspaceArguments {
    std::string name;

    static const Schema& getSchema();
};

struct SelectArguments {
    AssetId assetId = 0;
    std::string bone;

    static const Schema& getSchema();
};

struct ScreenshotArguments {
    fs::path path;

    static const Schema& getSchema();
};

struct SelectClipArguments {
    std::string clip;

    static const Schema& getSchema();
};

struct PlayArguments {
    std::optional<float> speed;
    std::optional<bool> isLooping;

    static const Schema& getSchema();
};

struct SeekArguments {
    std::optional<int> frame;
    std::optional<float> seconds;

    static const Schema& getSchema();
};

}  // namespace rigtailor::commands
