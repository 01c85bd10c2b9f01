#pragma once

#include "core/operations/ExportOptions.h"
#include "core/operations/Operation.h"
#include "core/operations/map/MapAccess.h"
#include "core/retarget/ClipRetargeting.h"
#include "core/retarget/Report.h"

namespace rigtailor::operations {

/// The two models and their evaluation settings. `std::nullopt` uses the project's value.
struct RetargetPairArguments {
    std::optional<AssetId> sourceId;
    std::optional<AssetId> targetId;
    std::optional<std::string> sourcePose;  ///< See `parseReferencePose`.
    std::optional<std::string> targetPose;
    std::optional<double> framesPerSecond;
    std::optional<double> limbLimitDegrees;

    static const Schema& getSchema();
};

/// `std::nullopt` uses the project's value.
struct RetargetMotionArguments {
    std::optional<bool> plantsFeet;
    std::optional<bool> isInPlace;

    static const Schema& getSchema();
};

struct RetargetReportArguments {
    RoleOverrides targetOverrides;
    RoleOverrides sourceOverrides;
    fs::path file;
    bool isDryRun = false;

    static const Schema& getSchema();
};

struct RetargetArguments {
    fs::path source;
    fs::path target;
    std::vector<std::string> clips;
    fs::path output;
    RetargetMotionArguments motion;
    RetargetPairArguments pair;
    RetargetReportArguments report;
    ExportOptions exportOptions;

    static const Schema& getSchema();
};

struct CompareClipArguments {
    fs::path source;
    fs::path target;
    std::string clip;
    std::optional<std::string> resultClip;
    RetargetPairArguments pair;
    RetargetReportArguments report;

    static const Schema& getSchema();
};

struct PreviewRetargetArguments {
    std::optional<std::string> clip;
    RetargetMotionArguments motion;
    RetargetPairArguments pair;

    static const Schema& getSchema();
};

struct SetRetargetArguments {
    RetargetPairArguments pair;
    RetargetMotionArguments motion;

    static const Schema& getSchema();
};

struct RetargetReply {
    /// `std::nullopt` if a map is incomplete, in which case the exit status is `Failure` and nothing is written.
    std::optional<retarget::RetargetReport> report;
    std::vector<humanoid::Role> missingSourceRoles;
    std::vector<humanoid::Role> missingTargetRoles;
};

/// A loaded model, or an ID of 0 if there is none.
struct RetargetInput {
    ProjectModel settings;
    std::shared_ptr<const Asset> asset;

    bool operator==(const RetargetInput&) const = default;
};

struct RetargetInputs {
    RetargetInput source;
    RetargetInput target;

    bool operator==(const RetargetInputs&) const = default;
};

/// All clips of a source, retargeted and evaluated.
struct EvaluatedLibrary {
    retarget::Retargeter retargeter;
    retarget::RetargetOptions options;
    std::vector<retarget::RetargetDiagnostic> rigDiagnostics;
    std::vector<retarget::RetargetedClip> clips;  ///< In the source's order.
};

Result<RetargetReply> retargetLibrary(Context& context, const RetargetArguments& arguments);
Result<RetargetReply> previewRetargeting(Context& context, const PreviewRetargetArguments& arguments);
Result<RetargetReply> compareRetargetedClip(Context& context, const CompareClipArguments& arguments);
Status setRetargetSettings(Context& context, const SetRetargetArguments& arguments);

/// Returns the paths of the source and the target.
Result<std::array<fs::path, 2>> writeRetargetSample(Context& context, const SampleArguments& arguments);

/// Evaluates all source clips for the GUI. An incomplete map is an error, located at the affected model's file.
Result<EvaluatedLibrary> evaluateLibrary(Context& context, const RetargetInputs& inputs);

}  // namespace rigtailor::operations
