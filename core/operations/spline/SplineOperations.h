#pragma once

#include "core/operations/ExportOptions.h"
#include "core/operations/Operation.h"
#include "core/spline/SplineSolver.h"

namespace rigtailor::operations {

/// Selects the rig of a model or, without `assetId`, the project's template rig.
struct SplineArguments {
    std::optional<AssetId> assetId;

    static const Schema& getSchema();
};

struct SetSplineArguments {
    std::optional<AssetId> assetId;
    spline::SplineSettings changes;   ///< Members with default values are ignored unless set explicitly.
    std::set<std::string> resetKeys;  ///< Removed from the stored settings before `changes` is applied.
    bool removesRig = false;

    static const Schema& getSchema();
};

struct PoseSplineArguments {
    std::optional<AssetId> assetId;
    spline::SparsePose changes;
    bool startsAtRest = false;
    int frame = 0;

    static const Schema& getSchema();
};

enum class SplineKeyAction { Set, Move, Delete };

struct SplineKeyArguments {
    std::optional<AssetId> assetId;
    SplineKeyAction action = SplineKeyAction::Set;
    int frame = 0;
    std::optional<int> targetFrame;

    static const Schema& getSchema();
};

struct BuildSplineArguments {
    fs::path settingsFile;
    fs::path path;
    std::optional<AssetId> assetId;
    std::optional<int> frame;
    fs::path output;
    bool isRestPose = false;
    bool isDryRun = false;
    ExportOptions exportOptions;

    static const Schema& getSchema();
};

struct PosedSpline {
    spline::SplineRig rig;
    bool hasKeys = false;
    int frame = 0;
    spline::SplineSolution solution;
    std::vector<std::pair<std::string, spline::SplineFrame>> drivenBones;  ///< By name; empty without a model.
};

/// Empty if there is no rig.
using SplineSection = Section<spline::SplineSettings>;

Result<SplineSection> getSpline(Context& context, const SplineArguments& arguments);

/// The three edit operations below return the updated section.
Result<SplineSection> setSpline(Context& context, const SetSplineArguments& arguments);
Result<SplineSection> poseSpline(Context& context, const PoseSplineArguments& arguments);
Result<SplineSection> editSplineKey(Context& context, const SplineKeyArguments& arguments);

/// Builds the spline rig, and bakes it if `arguments.output` is set.
Result<PosedSpline> buildSpline(Context& context, const BuildSplineArguments& arguments);

}  // namespace rigtailor::operations
