#pragma once

#include "core/formats/mdl/JiggleRule.h"

namespace rigtailor::source {

/// Simulates jiggle bones by the engine's rule: springs and gravity, explicit integration, then the constraints.
class JiggleSimulation {
public:
    static constexpr double stepSeconds = 1.0 / 60;

    explicit JiggleSimulation(std::vector<mdl::JiggleRule> rules = {});

    bool isEmpty() const { return m_rules.empty(); }

    /// Puts every bone at rest at its goal in the next step.
    void reset();

    /// Advances by `seconds`, which should not exceed `stepSeconds` and may be 0, toward the animated `pose`. Replaces
    /// the jiggle bones' local transforms in `pose`.
    void advance(const studio::StudioSkeleton& bones, studio::StudioPose& pose, double seconds);

private:
    struct Particle {
        Vector3d position = Vector3d::Zero();
        Vector3d velocity = Vector3d::Zero();
        Vector3d acceleration = Vector3d::Zero();  ///< Friction, carried to the next step.

        void integrate(const Vector3d& addedAcceleration, double seconds);
    };

    struct State {
        Particle tip;
        Particle base;
    };

    static void constrainTipAxis(Particle& tip, const Isometry3d& goal, int axis, const mdl::JiggleRange& range);
    static Matrix3d advanceTip(Particle& tip, const mdl::JiggleRule& rule, const Isometry3d& goal, double seconds);
    static void advanceBase(Particle& base, const mdl::JiggleRule& rule, const Isometry3d& goal, double seconds);

    std::vector<mdl::JiggleRule> m_rules;  ///< In bone order.
    std::vector<std::optional<State>> m_states;
};

}  // namespace rigtailor::source
