#include "core/source/game/GameModel.h"

#include "core/source/game/GameAssembly.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

bool isFootChain(const studio::StudioSkeleton& bones, const GameChain& chain) {
    return chain.joints[2] == findBipedBone(bones, "L_Foot") || chain.joints[2] == findBipedBone(bones, "R_Foot");
}

}  // namespace

GameRig removeTricks(GameRig rig) {
    rig.tricks.clear();
    return rig;
}

GameRig removeLocks(GameRig rig) {
    rig.locks.clear();
    return rig;
}

GameRig buildGeneratedRig(const GameModel& model, const TrickTuning& tuning) {
    const PlannedTrick& planned = model.planned.value();
    GameRig rig = model.rig;
    rig.tricks = {planned.layer};
    rig.ragdoll = planned.ragdoll;
    for (const BoneIndex root : planned.roots) {
        rig.tricks.front().delta[root].translation().z() +=
            tuning.heightOffset.value_or(planned.heightOffset) - planned.heightOffset;
    }
    if (const std::vector<GameChain> feet = getFootChains(model); tuning.footLocks && !feet.empty()) {
        // If a foot has no chain, Patch writes the chains in stock order, which moves inherited locks to the feet.
        const bool reordersChains = std::ranges::any_of(feet, [&](const GameChain& foot) {
            return !std::ranges::contains(model.chains, foot.joints, &GameChain::joints);
        });
        std::erase_if(rig.locks, [&](const IkLock& lock) {
            return (lock.isInherited && reordersChains) || isFootChain(rig.bones, lock.chain);
        });
        for (const GameChain& chain : feet) {
            rig.locks.push_back({chain, *tuning.footLocks});
        }
    }
    return rig;
}

std::vector<GameChain> getFootChains(const GameModel& model) {
    std::vector<GameChain> feet;
    for (const char* name : {"R_Foot", "L_Foot"}) {
        const BoneIndex foot = findBipedBone(model.rig.bones, name);
        const auto existing = std::ranges::find(model.chains, foot, [](const auto& chain) { return chain.joints[2]; });
        if (existing != model.chains.end()) {
            feet.push_back(*existing);
        } else if (const auto added = findChainByEndBone(model.rig.bones, foot, {0.707, -0.707, 0})) {
            feet.push_back(*added);
        }
    }
    return feet;
}

TrickTuning getCurrentTuning(const GameModel& model) {
    const auto lock = std::ranges::find_if(
        model.rig.locks, [&](const IkLock& candidate) { return isFootChain(model.rig.bones, candidate.chain); });
    return {model.planned ? model.planned->heightOffset : 0,
            lock == model.rig.locks.end() ? LockWeights{.position = 0} : lock->weights};
}

}  // namespace rigtailor::source
