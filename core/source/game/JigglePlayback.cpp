#include "core/source/game/JigglePlayback.h"

#include <cmath>

namespace rigtailor::source {

Result<SequencePose> JigglePlayback::advanceTo(const GameScene& scene, const GameRig& rig, const Motion& motion,
                                               int frame) {
    RT_TRY(SequencePose result, scene.computePose(rig, motion, frame));
    if (m_simulation.isEmpty()) {
        return result;
    }
    const mdl::MdlAnimationHeader timing = scene.getTiming(motion);
    const int loopLength = timing.frameCount - 1;
    const int previous = m_frame.value_or(frame);
    double seconds = (frame - previous + (frame < previous ? loopLength : 0)) / timing.framesPerSecond;
    const bool restarts = !m_frame || seconds < 0 || seconds > 0.25;
    if (restarts) {
        m_simulation.reset();
        seconds = 1;
    }
    m_frame = frame;
    const int stepCount = std::max(static_cast<int>(std::ceil(seconds / JiggleSimulation::stepSeconds - 1e-6)), 1);
    const double step = seconds / stepCount;
    for (int remaining = stepCount - 1; remaining > 0; --remaining) {
        SequencePose between = result;
        if (!restarts) {
            const double earlier = frame - remaining * step * timing.framesPerSecond;
            Motion earlierMotion = motion;
            if (earlier < 0) {
                earlierMotion.startSeconds = std::max(motion.startSeconds - loopLength / timing.framesPerSecond, 0.0);
            }
            RT_TRY(between,
                   scene.computePose(rig, earlierMotion, std::max(earlier < 0 ? earlier + loopLength : earlier, 0.0)));
        }
        m_simulation.advance(rig.bones, between.pose, step);
    }
    m_simulation.advance(rig.bones, result.pose, step);
    return result;
}

}  // namespace rigtailor::source
