#pragma once

#include "core/base/FilePlan.h"
#include "core/source/game/GameMetrics.h"
#include "core/source/port/SurvivorStock.h"
#include "core/source/trick/TrickPaths.h"

#include <functional>

namespace rigtailor::source {

/// Returns evaluation clips as poses of `reference`.
using StockClipFactory = std::function<StockClips(const studio::StudioSkeleton& reference)>;

struct AnimationRequest {
    fs::path qc;
    std::string_view referenceId;
    std::vector<std::string> includedModels;  ///< Relative to `models`.
    bool isPrimary = false;                   ///< The trick files of other QCs get their QC's name as a prefix.
};

/// The animation section of one QC.
struct PortAnimations {
    std::string lines;  ///< IK chains, locks, includes, sequences and the trick.
    TrickPaths paths;
    FilePlan files;  ///< The trick's two SMDs.
    LockWeights footLocks;
};

/// Plans the animation sections of the QCs of one skeleton. Its arguments must outlive it.
class PortAnimationPlanner {
public:
    /// `survivor` is null for Garry's Mod.
    PortAnimationPlanner(const studio::StudioSkeleton& bones, const SurvivorStock* survivor,
                         const StockClipFactory& createClips, ReadContext& context);

    /// The foot locks minimize the ground offset. The errors of the primary QC's skeleton are added to the diagnostics.
    Result<PortAnimations> planAnimations(const AnimationRequest& request);

private:
    std::string formatChainLines(const AnimationRequest& request, const std::optional<LockWeights>& footLocks) const;
    std::string formatSequenceLines(const fs::path& qc, const TrickPaths& paths) const;

    const studio::StudioSkeleton& m_bones;
    const SurvivorStock* m_survivor;
    const StockClipFactory& m_createClips;
    ReadContext& m_context;
    std::shared_ptr<AdjacentQcIndex> m_adjacentQcs = std::make_shared<AdjacentQcIndex>();
    std::map<std::string_view, LockWeights> m_footLocks;  ///< By reference ID.
};

}  // namespace rigtailor::source
