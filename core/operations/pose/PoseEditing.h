#pragma once

#include "core/operations/Operation.h"
#include "core/operations/pose/PosePresets.h"

namespace rigtailor::operations {

/// Layer replacements in a map edit. An outer `std::nullopt` preserves the layer; an inner `std::nullopt` removes it.
struct RigIkLayers {
    std::optional<std::optional<pose::HandIkSettings>> handIk;
    std::optional<std::optional<pose::LookAtSettings>> lookAt;

    static const Schema& getSchema();
};

struct UpsertLayersArguments {
    AssetId assetId = 0;
    pose::PoseSettings layers;
    bool clearsLayers = false;
    bool keepsInvalid = false;  ///< Whether an unresolved name is a warning instead of an error.
    ExplicitKeys explicitKeys;  ///< Includes the keys of the `layers` to replace. An empty layer is removed.

    static const Schema& getSchema();
};

struct PosePresetArguments {
    AssetId assetId = 0;
    PosePreset preset = PosePreset::RifleHands;

    static const Schema& getSchema();
};

struct PoseClipArguments {
    AssetId assetId = 0;
    std::string clip;

    static const Schema& getSchema();
};

struct LoadPoseArguments {
    AssetId assetId = 0;
    fs::path file;
    bool keepsInvalid = false;

    static const Schema& getSchema();
};

struct SavePoseArguments {
    AssetId assetId = 0;
    fs::path output;
    bool isDryRun = false;

    static const Schema& getSchema();
};

struct PoseSampleFiles {
    fs::path model;
    fs::path settings;
};

/// Applies `layers` to `loaded.settings`. Fails if a name in them cannot be resolved with the map of `loaded`.
Status replaceRigIkLayers(Context& context, LoadedModel& loaded, const RigIkLayers& layers);

/// Each of these operations returns the stored settings after the edit.
Result<pose::PoseSettings> upsertPoseLayers(Context& context, const UpsertLayersArguments& arguments);
Result<pose::PoseSettings> applyPosePreset(Context& context, const PosePresetArguments& arguments);
Result<pose::PoseSettings> loadPoseSettings(Context& context, const LoadPoseArguments& arguments);

Status setPoseClip(Context& context, const PoseClipArguments& arguments);
Result<ProjectModel> getStoredPose(Context& context, const AssetArguments& arguments);
Status savePoseSettings(Context& context, const SavePoseArguments& arguments);
Result<PoseSampleFiles> writePoseSample(Context& context, const SampleArguments& arguments);

}  // namespace rigtailor::operations
