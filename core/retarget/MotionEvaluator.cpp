#include "core/retarget/MotionEvaluator.h"

#include "core/retarget/CurveDiagnostics.h"

namespace rigtailor::retarget {
namespace {

constexpr float reachLimitDegrees = 30;
constexpr float rollLimitDegrees = 10;
constexpr float torsoLimitDegrees = 15;
constexpr float minContactSeconds = 0.08F;
constexpr float penetrationMeters = 0.02F;
constexpr float failLimitFactor = 3;
constexpr float minRollBendRadians = toRadians(25.0F);
constexpr float palmContactMeters = 0.15F;
constexpr float unmeasured = std::numeric_limits<float>::quiet_NaN();

template <class Sampler>
Series computeSeries(size_t frameCount, Sampler getValue) {
    Series series;
    series.values.reserve(frameCount);
    double sum = 0;
    for (size_t frame = 0; frame < frameCount; ++frame) {
        const float value = series.values.emplace_back(getValue(frame));
        if (std::isnan(value)) {
            continue;
        }
        const bool isFirst = series.measuredFrameCount++ == 0;
        if (isFirst || std::abs(value) > std::abs(series.values[series.worstFrame])) {
            series.worstFrame = static_cast<int>(frame);
        }
        series.minimum = isFirst ? value : std::min(series.minimum, value);
        series.maximum = isFirst ? value : std::max(series.maximum, value);
        sum += value;
    }
    series.mean = static_cast<float>(sum / std::max(series.measuredFrameCount, 1));
    return series;
}

float measureAngleDegrees(const Vector3f& a, const Vector3f& b) {
    return toDegrees(std::atan2(a.cross(b).norm(), a.dot(b) + 0.0F));
}

/// Returns the limb of the pair that is geometrically on the side of `limb`, regardless of the map.
int findLimbBySide(const RetargetRig& rig, int limb) {
    const int left = limb - limb % 2;
    const Vector3f lateral = rig.getRestOffset(getLimbRoles(left + 1)[0], getLimbRoles(left)[0]);
    return lateral.dot(rig.rest.frame.getLeftAxis()) < 0 ? limb ^ 1 : limb;
}

Vector3f computeReachVector(const BodySample& body, int limb) {
    return body.limbs[limb].tip - (body.limbs[limb].joints[0] + body.limbs[limb ^ 1].joints[0]) / 2;
}

float computePalmDistance(const BodySample& body) {
    const auto& limbs = body.limbs;
    return ((limbs[0].joints[2] + limbs[0].tip) / 2 - (limbs[1].joints[2] + limbs[1].tip) / 2).norm();
}

class MotionEvaluator {
public:
    MotionEvaluator(const EvaluationInput& motion, ClipEvaluation& evaluation)
        : m_motion(motion), m_evaluation(evaluation) {}

    void addLimbAngles(float limit) {
        for (int segment = 0; segment < 2 * limbCount; ++segment) {
            const int limb = segment / 2;
            const int joint = segment % 2;
            MetricCurve& curve = addRatedCurve(Metric::LimbAngle, getLimbRoles(limb)[joint], limit, [&](size_t frame) {
                const auto& expected = m_motion.source[frame].limbs[limb].joints;
                const auto& actual = m_motion.transferred[frame].limbs[limb].joints;
                const float degrees =
                    measureAngleDegrees(expected[joint + 1] - expected[joint], actual[joint + 1] - actual[joint]);
                return std::isnan(degrees) ? 180 : degrees;  // A pose that overflows must not be treated as unmeasured.
            });
            curve.rating = curve.series.mean > failLimitFactor * limit ? Rating::Fail : curve.rating;
        }
    }

    void addReach() {
        for (int limb = 0; limb < limbCount; ++limb) {
            const int sourceLimb = findLimbBySide(m_motion.sourceRig, limb);
            const int targetLimb = findLimbBySide(m_motion.targetRig, limb);
            auto& curve = addRatedCurve(Metric::Reach, getLimbRoles(limb)[2], reachLimitDegrees, [&](size_t frame) {
                return measureAngleDegrees(computeReachVector(m_motion.source[frame], sourceLimb),
                                           computeReachVector(m_motion.transferred[frame], targetLimb));
            });
            if (curve.rating != Rating::Pass && sourceLimb == limb && targetLimb == limb) {
                const Series fromRoot = computeSeries(getFrameCount(), [&](size_t frame) {
                    const LimbSample& expected = m_motion.source[frame].limbs[limb];
                    const LimbSample& actual = m_motion.transferred[frame].limbs[limb];
                    return measureAngleDegrees(expected.tip - expected.joints[0], actual.tip - actual.joints[0]);
                });
                curve.isDueToProportions = fromRoot.mean < reachLimitDegrees;
            }
        }
    }

    void addRoll() {
        for (int limb = 0; limb < limbCount; ++limb) {
            addRatedCurve(Metric::Roll, getLimbRoles(limb)[0], rollLimitDegrees, [&](size_t frame) {
                const LimbSample& expected = m_motion.source[frame].limbs[limb];
                const LimbSample& actual = m_motion.transferred[frame].limbs[limb];
                const float degrees = std::abs(std::remainder(toDegrees(expected.hinge - actual.hinge), 360.0F));
                return std::min(expected.bend, actual.bend) > minRollBendRadians ? degrees : unmeasured;
            });
        }
        for (int arm = 0; arm < firstLeg; ++arm) {
            addRatedCurve(Metric::Roll, getLimbRoles(arm)[2], rollLimitDegrees, [&](size_t frame) {
                const Vector3f& expected = m_motion.source[frame].palmNormals[arm];
                const Vector3f& actual = m_motion.transferred[frame].palmNormals[arm];
                return expected.isZero() || actual.isZero() ? unmeasured : measureAngleDegrees(expected, actual);
            });
        }
    }

    void addTorso() {
        for (size_t index = 0; index < torsoRoles.size(); ++index) {
            addRatedCurve(Metric::Torso, torsoRoles[index], torsoLimitDegrees, [&](size_t frame) {
                return toDegrees(m_motion.source[frame].torsoRotations[index].angularDistance(
                    m_motion.transferred[frame].torsoRotations[index]));
            });
        }
    }

    void addTrails() {
        const Affine3f modelFromSource = computeModelFromBody(m_motion.sourceRig);
        const Affine3f modelFromTarget = computeModelFromBody(m_motion.targetRig);
        const float size = m_motion.sourceRig.getSizeFactor();
        for (size_t side = 0; side < humanoid::bothSides.size(); ++side) {
            FootTrail& trail = m_evaluation.trails[side];
            for (size_t frame = 0; frame < getFrameCount(); ++frame) {
                const SoleSample& sole = m_motion.source[frame].soles[side];
                trail.source.push_back(modelFromSource * sole.lowest);
                trail.target.push_back(modelFromTarget * m_motion.corrected[frame].soles[side].lowest);
                trail.isContact.push_back(sole.lowest.y() < contactHeight * size &&
                                          computeSpeed(sole, frame) < contactSpeed * size);
            }
            removeShortContacts(trail.isContact);
        }
    }

    void addFeet() {
        for (const Metric metric : {Metric::FootSlide, Metric::Floor}) {
            for (const int side : {0, 1}) {
                addUnratedCurve(metric, getLimbRoles(firstLeg + side)[2], [&](const BodyTrace& trace, size_t frame) {
                    const SoleSample& sole = trace[frame].soles[side];
                    const float value = metric == Metric::Floor ? sole.lowest.y() : computeSpeed(sole, frame);
                    return m_evaluation.trails[side].isContact[frame] ? value : unmeasured;
                });
            }
        }
    }

    void addFloorPenetration() {
        const float threshold = -penetrationMeters * m_motion.targetRig.getSizeFactor();
        for (size_t index = 0; index < floorTestRoles.size(); ++index) {
            addUnratedCurve(Metric::Floor, floorTestRoles[index], [&](const BodyTrace& trace, size_t frame) {
                const bool isBelowFloor = m_motion.corrected[frame].lowestHeights[index] < threshold;
                return isBelowFloor ? trace[frame].lowestHeights[index] : unmeasured;
            });
        }
    }

    void addHandDistance() {
        const float limit = palmContactMeters * m_motion.sourceRig.getSizeFactor();
        addUnratedCurve(Metric::HandDistance, humanoid::Role::LeftHand, [&](const BodyTrace& trace, size_t frame) {
            return computePalmDistance(m_motion.source[frame]) < limit ? computePalmDistance(trace[frame]) : unmeasured;
        });
    }

private:
    size_t getFrameCount() const { return m_evaluation.times.size(); }

    /// Clears short runs in `isContact`, such as the frames where a foot reverses direction in an in-place walk.
    void removeShortContacts(std::vector<bool>& isContact) const {
        for (size_t first = 0; first < getFrameCount(); ++first) {
            const size_t end = std::find(isContact.begin() + first, isContact.end(), false) - isContact.begin();
            const float seconds = m_evaluation.times[std::min(end, getFrameCount() - 1)] - m_evaluation.times[first];
            for (size_t frame = first; frame < end && end - first < getFrameCount(); ++frame) {
                isContact[frame] = seconds >= minContactSeconds;
            }
            first = end;
        }
    }

    float computeSpeed(const SoleSample& sole, size_t frame) const {
        const size_t next = std::min(frame + 1, getFrameCount() - 1);
        const float seconds = next == 0 ? 0 : m_evaluation.times[next] - m_evaluation.times[next - 1];
        return seconds > 0 ? sole.displacement.norm() / seconds : 0;
    }

    template <class Sampler>
    MetricCurve& addRatedCurve(Metric metric, humanoid::Role role, float limit, Sampler getValue) {
        Series series = computeSeries(getFrameCount(), getValue);
        const Rating rating = series.mean > limit ? Rating::Warning : Rating::Pass;
        return m_evaluation.curves.emplace_back(MetricCurve{metric, role, std::move(series), {}, limit, rating});
    }

    template <class Sampler>
    void addUnratedCurve(Metric metric, humanoid::Role role, Sampler getValue) {
        const auto measureTrace = [&](const BodyTrace& trace) {
            return computeSeries(getFrameCount(), [&](size_t frame) { return getValue(trace, frame); });
        };
        m_evaluation.curves.push_back({metric, role, measureTrace(m_motion.corrected), measureTrace(m_motion.source)});
    }

    const EvaluationInput& m_motion;
    ClipEvaluation& m_evaluation;
};

Rating rateRig(const RetargetRig& rig) {
    const bool hasWarning = std::ranges::contains(rig.diagnostics, Severity::Warning, &Diagnostic::severity);
    const Rating rating = hasWarning ? Rating::Warning : Rating::Pass;
    return hasErrors(rig.diagnostics) ? Rating::Fail : rating;
}

}  // namespace

ClipEvaluation evaluateMotion(const EvaluationInput& motion, std::string name, std::vector<float> times,
                              float limbLimitDegrees) {
    ClipEvaluation evaluation{std::move(name), std::move(times)};
    MotionEvaluator evaluator(motion, evaluation);
    evaluator.addLimbAngles(limbLimitDegrees);
    evaluator.addReach();
    evaluator.addRoll();
    evaluator.addTorso();
    evaluator.addTrails();
    evaluator.addFeet();
    evaluator.addFloorPenetration();
    evaluator.addHandDistance();
    evaluation.rating = std::max({rateRig(motion.sourceRig), rateRig(motion.targetRig),
                                  std::ranges::max_element(evaluation.curves, {}, &MetricCurve::rating)->rating});
    evaluation.diagnostics = diagnoseCurves(evaluation, motion.sourceRig, motion.targetRig);
    return evaluation;
}

std::vector<RetargetDiagnostic> collectRigDiagnostics(const RetargetRig& source, const RetargetRig& target) {
    std::vector<RetargetDiagnostic> diagnostics;
    for (const bool isOnSource : {true, false}) {
        const RetargetRig& rig = isOnSource ? source : target;
        for (const Diagnostic& diagnostic : rig.diagnostics) {
            RetargetDiagnostic& entry = diagnostics.emplace_back(RetargetDiagnostic{diagnostic, isOnSource});
            entry.diagnostic.message.insert(0, isOnSource ? "Source: " : "Target: ");
            const auto role = std::ranges::find_if(humanoid::getAllRoles(), [&](humanoid::Role candidate) {
                return rig.map.hasRole(candidate) && rig.skeleton().bones[rig.map[candidate]].name == diagnostic.bone;
            });
            if (role != humanoid::getAllRoles().end()) {
                entry.role = *role;
                entry.bone = rig.map[*role];
            }
        }
    }
    sortBySeverity(diagnostics);
    return diagnostics;
}

}  // namespace rigtailor::retarget
