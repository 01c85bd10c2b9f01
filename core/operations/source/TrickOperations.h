#pragma once

#include "core/operations/source/Batch.h"
#include "core/source/trick/TrickPlan.h"

#include <array>

namespace rigtailor::operations {

/// The largest magnitude of `height_offset`, in Source units.
inline constexpr double maxHeightOffset = 1000;

struct TuningArguments {
    std::optional<double> heightOffset;
    std::optional<std::array<double, 2>> locks;  ///< The position and rotation weights.

    /// Returns `tuning`, overridden by the members that are set.
    source::TrickTuning applyTo(source::TrickTuning tuning) const;
    static const Schema& getSchema();
};

struct GenerateTrickArguments {
    std::vector<fs::path> paths;
    std::optional<AssetId> assetId;
    std::optional<std::string> reference;
    fs::path outputDirectory;
    bool patchesQc = false;
    bool isForced = false;
    TuningArguments tuning;
    bool suggestsTuning = false;
    bool isDryRun = false;
    std::string game;

    static const Schema& getSchema();
};

struct SetTrickReferenceArguments {
    AssetId assetId = 0;
    std::string reference;

    static const Schema& getSchema();
};

struct SetTrickTuningArguments {
    AssetId assetId = 0;
    TuningArguments tuning;
    bool clearsTuning = false;

    static const Schema& getSchema();
};

/// Opens a stock set's ID or a path. Returns `std::nullopt` if `idOrPath` is empty.
Result<std::optional<source::Reference>> openOptionalReference(std::string_view idOrPath, ReadContext& context);

/// The returned plans have no `files` and no `reference.skeleton`, to limit the memory of a batch.
Result<source::TrickPlan> generateTrick(Context& context, const GenerateTrickArguments& arguments);
Result<BatchReply<source::TrickPlan>> generateTricks(Context& context, const GenerateTrickArguments& arguments);

Status setTrickReference(Context& context, const SetTrickReferenceArguments& arguments);
Status setTrickTuning(Context& context, const SetTrickTuningArguments& arguments);

}  // namespace rigtailor::operations
