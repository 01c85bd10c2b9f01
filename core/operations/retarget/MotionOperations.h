#pragma once

#include "core/operations/ExportOptions.h"
#include "core/operations/Operation.h"
#include "core/operations/map/MapAccess.h"
#include "core/retarget/PlacementSettings.h"

namespace rigtailor::operations {

struct MeasureMotionArguments {
    fs::path path;
    std::optional<AssetId> assetId;
    std::vector<std::string> clips;
    std::optional<std::string> rootBone;  ///< If set, the model need not be a humanoid.
    RoleOverrides overrides;
    std::optional<retarget::ThrowingHand> hand;
    std::optional<RawJson> aim;  ///< `[x, y, z]` or, from the CLI, "X,Y,Z". Likewise `endPosition`.
    std::optional<float> releaseSeconds;
    std::optional<RawJson> endPosition;
    std::optional<float> headHeight;
    bool isInPlace = false;
    fs::path output;
    bool isDryRun = false;
    ExportOptions exportOptions;

    static const Schema& getSchema();
};

struct MeasuredClip {
    std::string name;
    float duration = 0;
    retarget::ClipMotion motion;
    std::optional<size_t> throwingHand;            ///< An index into `motion.hands`.
    std::optional<retarget::Placement> placement;  ///< `std::nullopt` if the goal has no constraints.
};

struct MeasuredMotion {
    std::string rootBone;
    float headHeight = 0;  ///< 0 if unknown.
    std::vector<MeasuredClip> clips;
};

/// For `goal` and `headHeight`, an outer `std::nullopt` keeps the stored value, and an inner one removes it.
struct SetClipGoalArguments {
    AssetId assetId = 0;
    std::optional<AssetId> sourceId;
    std::optional<std::string> clip;
    std::optional<std::optional<retarget::ClipGoal>> goal;
    std::optional<std::optional<double>> headHeight;

    static const Schema& getSchema();
};

Result<MeasuredMotion> measureMotion(Context& context, const MeasureMotionArguments& arguments);
Status setClipGoal(Context& context, const SetClipGoalArguments& arguments);

/// Applies the stored goals of `model` to `clips`, and reports the count in `diagnostics`.
Status applyStoredGoals(const ProjectModel& model, const retarget::RetargetRig& rig, std::vector<Clip>& clips,
                        Diagnostics& diagnostics);

}  // namespace rigtailor::operations
