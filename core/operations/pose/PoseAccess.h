#pragma once

#include "core/operations/Context.h"
#include "core/operations/map/MapAccess.h"
#include "core/operations/pose/PoseLibrary.h"

namespace rigtailor::operations {

/// Creates the library with the effective map of `loaded` and `extraOverrides`.
Result<PoseLibrary> createPoseLibrary(const LoadedModel& loaded, const RoleNames& extraOverrides = {});

/// Returns the name of the base clip for the GUI preview; empty if there is none.
std::string getStoredPoseClip(const ProjectModel& model);

/// Reads and validates the settings in `file`, and makes their paths absolute.
Result<pose::PoseSettings> readPoseSettingsFile(const fs::path& file);

/// The placement of a look-at target model: in front of the rig and to its left, facing it.
struct TargetModelPlacement {
    Affine3f modelFromOther;
    Vector3f focusInModel;  ///< The head joint, or else the bounding-box center.
};

TargetModelPlacement positionTargetModel(const pose::PoseRig& rig, const std::shared_ptr<const Model>& other);

/// Returns `std::nullopt` unless `target` is another model. Fails if the target's ID is unknown or equals `selfId`.
Result<std::optional<Vector3f>> findTargetModelFocus(Context& context, const pose::PoseRig& rig, AssetId selfId,
                                                     const pose::LookTarget& target);

/// The arguments that `bakePoseLayers` and `exportSockets` share.
struct PoseInputArguments {
    fs::path path;
    std::optional<AssetId> assetId;
    fs::path settingsFile;  ///< If empty, the project's settings are used.
    RoleOverrides roleOverrides;
    bool isDryRun = false;

    static const Schema& getSchema();
};

struct PoseInput {
    LoadedModel model;
    pose::PoseSettings settings;
    PoseLibrary library;
};

Result<PoseInput> loadPoseInput(Context& context, const PoseInputArguments& arguments);

/// Writes `plan`, unless it would overwrite a file of `input`.
Status writePoseOutput(Context& context, const PoseInputArguments& arguments, const PoseInput& input,
                       const FilePlan& plan);

}  // namespace rigtailor::operations
