#include "core/source/game/GameAssembly.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/source/StockChains.h"
#include "core/source/audit/TrickAudit.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

bool providesFootLocks(const QcIncludedModel& include) {
    const std::string name = toLowerCase(formatPath(parseFileReference(include.path).stem()));
    return name == "f_anm" || name == "m_anm";
}

}  // namespace

Result<GameModel> createGameModel(studio::StudioSkeleton bones, const Matrix3d& rootRotation, Reference reference,
                                  const fs::path& file) {
    if (std::ranges::none_of(bones, [&](const studio::StudioBone& bone) {
            return isCoreBone(bone.name) && studio::findBone(reference.skeleton, bone.name);
        })) {
        return makeError("bones.no-core", {file},
                         "The model has none of the ValveBiped core bones of {}, so the game's animations would not "
                         "move it. Use Port (command line: `rigtailor-cli port`) to put it on Valve's skeleton.",
                         reference.label);
    }
    GameModel model{.reference = std::move(reference)};
    model.rig = createBaseRig(std::move(bones), model.reference.skeleton, rootRotation);
    return model;
}

void addChainsAndLocks(GameModel& model, std::span<const std::optional<GameChain>> chains,
                       std::span<const mdl::MdlLock> locks, std::span<const QcIncludedModel> includes) {
    static constexpr std::array<mdl::MdlLock, 2> stockLocks{{{2, 1, 0.1}, {3, 1, 0.1}}};
    const bool includesStockLocks = std::ranges::any_of(includes, providesFootLocks);
    std::vector<std::optional<GameChain>> mergedChains(chains.begin(), chains.end());
    for (const auto& [chain, stock] : std::views::zip(mergedChains, stockChains)) {
        // A zero knee direction is inherited from the stock chain at the same index.
        if (includesStockLocks && chains.size() == stockChains.size() && chain && chain->knee.isZero()) {
            chain->knee = {0.707, stock.name.ends_with("hand") ? 0.707 : -0.707, 0};
        }
    }
    const auto addLock = [&](const mdl::MdlLock& lock, bool isInherited) {
        if (lock.chain < std::ssize(mergedChains) && mergedChains[lock.chain]) {
            model.rig.locks.push_back(
                {*mergedChains[lock.chain], {lock.positionWeight, lock.rotationWeight}, isInherited});
        }
    };
    for (const mdl::MdlLock& lock : locks) {
        addLock(lock, false);
    }
    for (const mdl::MdlLock& lock : stockLocks) {
        if (includesStockLocks && !std::ranges::contains(locks, lock.chain, &mdl::MdlLock::chain)) {
            addLock(lock, true);
        }
    }
    for (const std::optional<GameChain>& chain : mergedChains) {
        if (chain) {
            model.chains.push_back(*chain);
        }
    }
    model.indexedChains = std::move(mergedChains);
}

void classifyGameModel(GameModel& model, const AuditInput& input, const Diagnostics& diagnostics) {
    model.isFirstPersonArms = input.kind == ModelKind::FirstPersonArms || model.reference.id == firstPersonArmsId;
    model.hasCorrectTrick = !std::ranges::contains(diagnostics, "anims.unknown", &Diagnostic::code) &&
                            isTrickCorrect(input, model.reference);
}

std::optional<GameChain> findChainByEndBone(const studio::StudioSkeleton& bones, BoneIndex end, const Vector3d& knee) {
    const BoneIndex lower = end == noBone ? noBone : bones[end].parent;
    if (lower == noBone || bones[lower].parent == noBone) {
        return std::nullopt;
    }
    return GameChain{{bones[lower].parent, lower, end}, knee};
}

void addUnsimulatedFeature(std::vector<std::string>& phrases, std::string_view noun, std::vector<std::string> names) {
    for (std::string& name : names) {
        name = std::format("'{}'", getShortBoneName(name));
    }
    if (!names.empty()) {
        phrases.push_back(std::format("the {}{} {}", noun, names.size() > 1 ? "s" : "", formatList(names, 2)));
    }
}

}  // namespace rigtailor::source
