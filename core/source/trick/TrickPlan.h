#pragma once

#include "core/base/FilePlan.h"
#include "core/source/Reference.h"
#include "core/source/trick/TrickPaths.h"
#include "core/source/trick/TrickPoses.h"

#include <filesystem>
#include <optional>
#include <string>

namespace rigtailor::source {

struct TrickOptions {
    std::optional<Reference> reference;  ///< If `std::nullopt`, selected by `$includemodel`.
    fs::path directory;                  ///< Empty for the QC's directory.
    bool patchesQc = false;
    bool skipsUnneeded = false;    ///< Do not patch first-person arms, or a model with the stock proportions.
    bool sharesDirectory = false;  ///< Another QC in the batch writes to `directory`.
    TrickTuning tuning;            ///< `planTrick` uses only the height; see `planTunedTrick`.
    bool forcesPatch = false;      ///< Report the risks of `PatchRisks.h` as warnings instead of failing.
    /// Shared between copies of the options. Call `refreshFile` after writing a QC or an include, before reuse.
    std::shared_ptr<AdjacentQcIndex> adjacentQcs = std::make_shared<AdjacentQcIndex>();
};

enum class TrickState {
    None,
    Current,  ///< The QC's trick matches the generated one.
    Other,
};

struct TrickPlan {
    Reference reference;
    std::vector<BoneComparison> matched;
    std::vector<std::string> custom;
    TrickState existing = TrickState::None;  ///< The state before patching.
    TrickPaths paths;
    std::string snippet;
    std::string diff;        ///< The patch's unified diff; empty if the QC is unchanged.
    Diagnostics patchRisks;  ///< Risks of an incorrect model after patching or pasting the snippet.
    FilePlan files;
};

/// Plans the files that Generate and Patch QC would write for `qcPath`; nothing is written. An error in
/// `context.diagnostics` means that the files were planned, but no trick can fit the model.
Result<TrickPlan> planTrick(const fs::path& qcPath, TrickOptions options, ReadContext& context);

}  // namespace rigtailor::source
