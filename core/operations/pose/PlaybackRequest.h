#pragma once

#include "core/pose/PoseSettings.h"
#include "core/project/Project.h"

namespace rigtailor::operations {

struct PlaybackArguments {
    AssetId assetId = 0;

    static const Schema& getSchema();
};

/// Each optional member overrides the montage's setting.
struct PlayMontageArguments {
    AssetId assetId = 0;
    std::string name;  ///< A montage's ID or a clip's name.
    std::optional<pose::MontageMask> mask;
    std::optional<double> blendSeconds;
    std::optional<double> speed;
    std::optional<bool> hasRootMotion;

    static const Schema& getSchema();
};

struct StopMontageArguments {
    AssetId assetId = 0;
    std::optional<double> blendSeconds;

    static const Schema& getSchema();
};

struct LookAtArguments {
    AssetId assetId = 0;
    pose::LookTargetSetting target = std::string();

    static const Schema& getSchema();
};

enum class IkChain { Feet, Hands, Look };

struct IkWeightArguments {
    AssetId assetId = 0;
    IkChain chain = IkChain::Feet;
    float weight = 1;

    static const Schema& getSchema();
};

/// `std::nullopt` removes the override.
using LookOverride = std::optional<pose::LookTarget>;

struct PlaybackRequest {
    std::variant<PlayMontageArguments, StopMontageArguments, LookOverride, IkWeightArguments> action;
};

}  // namespace rigtailor::operations
