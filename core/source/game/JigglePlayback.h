#pragma once

#include "core/source/game/GameScene.h"
#include "core/source/game/JiggleSimulation.h"

namespace rigtailor::source {

/// Keeps a jiggle simulation in step with a playhead that may loop, pause and seek.
class JigglePlayback {
public:
    explicit JigglePlayback(std::vector<mdl::JiggleRule> rules = {}) : m_simulation(std::move(rules)) {}

    /// Returns the pose of `rig` at `frame` of `motion`, with its jiggle bones. If `frame` does not closely follow that
    /// of the previous call, the simulation restarts from rest, and settles on that pose for one second.
    Result<SequencePose> advanceTo(const GameScene& scene, const GameRig& rig, const Motion& motion, int frame);

    /// Makes the next call restart the simulation. Call it when another clip is selected.
    void reset() { m_frame.reset(); }

private:
    JiggleSimulation m_simulation;
    std::optional<int> m_frame;
};

}  // namespace rigtailor::source
