#include "core/source/port/PortAnimations.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/source/StockChains.h"
#include "core/source/port/PortScripts.h"
#include "core/source/trick/TrickBlock.h"
#include "core/source/trick/TrickPlan.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

constexpr LockWeights defaultPortFootLocks{0.5, 0.1};

std::string formatLockLine(std::string_view chain, const LockWeights& weights) {
    return std::format("$ikautoplaylock \"{}\" {} {}\n", chain,
                       formatShortest(std::round(1e4 * weights.position) / 1e4),
                       formatShortest(std::round(1e4 * weights.rotation) / 1e4));
}

std::string formatSurvivorChainLines(const mdl::MdlFile& stock, const std::optional<LockWeights>& footLocks) {
    const auto getEndBone = [&](const IkChain& chain) { return stock.model.bones[chain.joints.back()].name; };
    std::string lines;
    for (const auto& [chain, knee] : std::views::zip(stock.model.ikChains, stock.kneeDirections)) {
        if (!chain.joints.empty()) {
            lines +=
                std::format("$ikchain \"{}\" \"{}\" knee {}\n", chain.name, getEndBone(chain), formatQcVector(knee));
        }
    }
    for (const mdl::MdlLock& lock : stock.autoplayLocks) {
        if (const IkChain& chain = stock.model.ikChains.at(lock.chain); !chain.joints.empty()) {
            const bool isTuned = footLocks && getEndBone(chain).ends_with("Foot");
            lines += formatLockLine(chain.name,
                                    isTuned ? *footLocks : LockWeights{lock.positionWeight, lock.rotationWeight});
        }
    }
    return lines;
}

}  // namespace

PortAnimationPlanner::PortAnimationPlanner(const studio::StudioSkeleton& bones, const SurvivorStock* survivor,
                                           const StockClipFactory& createClips, ReadContext& context)
    : m_bones(bones), m_survivor(survivor), m_createClips(createClips), m_context(context) {}

std::string PortAnimationPlanner::formatChainLines(const AnimationRequest& request,
                                                   const std::optional<LockWeights>& footLocks) const {
    std::string lines = "\n// The stock animations expect these chains, in this order.\n";
    if (m_survivor != nullptr) {
        lines += formatSurvivorChainLines(m_survivor->model, footLocks);
    } else {
        for (const StockChain& chain : stockChains) {
            lines += std::format("$ikchain \"{}\" \"{}\" knee {}\n", chain.name, chain.endBone, chain.knee);
        }
        for (const char* foot : {"rfoot", "lfoot"}) {
            lines += formatLockLine(foot, footLocks.value_or(defaultPortFootLocks));
        }
    }
    lines += '\n';
    for (const std::string& model : request.includedModels) {
        lines += std::format("$includemodel \"{}\"\n", model);
    }
    return lines;
}

std::string PortAnimationPlanner::formatSequenceLines(const fs::path& qc, const TrickPaths& paths) const {
    const TrickBlock block({.directories = {qc.parent_path()}}, paths);
    ClipNameAllocator names({}, {});
    std::string lines;
    bool hasRagdoll = false;
    if (m_survivor != nullptr) {
        lines =
            "\n// Multiplayer sends sequence numbers, so each sequence keeps the number that the stock model has.\n";
        for (const std::string& name : m_survivor->sequenceNames) {
            names.allocateName(name);
            const auto own = std::ranges::find(m_survivor->model.sequences, name, &mdl::MdlSequence::name);
            if (own == m_survivor->model.sequences.end()) {
                lines += std::format("$declaresequence \"{}\"\n", name);
                continue;
            }
            const bool isRagdoll = isRagdollSequence(*own);
            hasRagdoll |= isRagdoll;
            // The trick turns the reference pose into the bind pose. A delta sequence must add nothing.
            lines += std::format("$sequence \"{}\" {} fps 30{}{}\n", name, block.formatReferencePath(),
                                 isRagdoll ? " activity ACT_DIERAGDOLL 1" : "",
                                 own->isDelta() ? std::format(" subtract \"{}\" 0 delta", name) : "");
        }
    }
    lines += std::format("\n{}\n{}", TrickBlock::heading, block.formatCommands(names, Vector3d::Zero()));
    return hasRagdoll ? lines : lines + block.formatRagdoll(names);
}

Result<PortAnimations> PortAnimationPlanner::planAnimations(const AnimationRequest& request) {
    // The trick and the locks depend only on the skeleton, so they are computed from a QC without meshes.
    FileSource preview;
    preview.addOverlay(request.qc, formatSkeletonLines(m_bones) + formatChainLines(request, std::nullopt));
    Diagnostics diagnostics;
    ReadContext previewContext{preview, diagnostics, {m_context.job.stop}};
    const Reference reference = makeStockReference(*findStockSet(request.referenceId), "");
    if (!m_footLocks.contains(request.referenceId)) {
        RT_TRY(const GameModel game, readQcForGame(request.qc, reference, previewContext));
        const TrickTuning tuning = suggestTuning(game, m_createClips(reference.skeleton), {.heightOffset = 0.0});
        m_footLocks[request.referenceId] =
            tuning.footLocks.value_or(getCurrentTuning(game).footLocks.value_or(defaultPortFootLocks));
    }
    RT_TRY(TrickPlan trick,
           planTrick(request.qc,
                     {.reference = reference, .sharesDirectory = !request.isPrimary, .adjacentQcs = m_adjacentQcs},
                     previewContext));
    PortAnimations animations{.paths = trick.paths, .footLocks = m_footLocks[request.referenceId]};
    animations.lines = formatChainLines(request, animations.footLocks) + formatSequenceLines(request.qc, trick.paths);
    for (PlannedFile& file : trick.files) {
        if (file.path != trick.paths.snippet) {
            animations.files.push_back({std::move(file.path), std::move(file.bytes)});
        }
    }
    std::ranges::copy_if(diagnostics, std::back_inserter(m_context.diagnostics), [&](const Diagnostic& diagnostic) {
        return request.isPrimary && diagnostic.severity == Severity::Error;
    });
    return animations;
}

}  // namespace rigtailor::source
