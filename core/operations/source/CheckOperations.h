#pragma once

#include "core/operations/ExportOptions.h"
#include "core/operations/source/Batch.h"
#include "core/source/repair/Repairs.h"

namespace rigtailor::operations {

struct CheckArguments {
    std::vector<fs::path> paths;
    std::optional<AssetId> assetId;
    std::optional<std::string> reference;
    bool appliesRepairs = false;
    std::optional<std::string> codeFilter;
    bool isDryRun = false;
    fs::path outputPath;
    fs::path editsPath;
    ExportOptions exportOptions;
    std::string game;

    /// Whether the repairs are those of the rig, which go to new files. Otherwise they patch a QC.
    bool hasRigOutput() const { return !outputPath.empty() || !editsPath.empty(); }

    static const Schema& getSchema();
};

struct CheckReply {
    fs::path assetPath;
    std::optional<source::RepairPlan>
        repair;  ///< Only for a QC with `appliesRepairs`. Has no `files` or `diagnostics`.
    std::optional<std::vector<std::string>> repairedRigCodes;  ///< Only with `hasRigOutput`.
    bool isTrickCorrect = false;  ///< The QC or MDL on disk has a proportion trick without a fault.
};

/// Adds the results to `Context::diagnostics`. The repair of a QC's diagnostic is a `PatchOperation`; that of a
/// project model's rig is an `Operation` that appends to its edit stack.
Result<CheckReply> checkModel(Context& context, const CheckArguments& arguments);
Result<BatchReply<CheckReply>> checkModels(Context& context, const CheckArguments& arguments);

}  // namespace rigtailor::operations
