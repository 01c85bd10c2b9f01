#include "core/formats/fbx/FbxCurve.h"

#include "core/formats/fbx/FbxKeys.h"

namespace rigtailor::fbx {
namespace {

/// Exporters round key times, and a stepped value must still change on its own frame.
constexpr double keyTimeEpsilon = 1e-6;

double evaluateBezier(double start, double startHandle, double endHandle, double end, double t) {
    const double u = 1 - t;
    return u * u * (u * start + 3 * t * startHandle) + t * t * (3 * u * endHandle + t * end);
}

/// Returns the Bezier parameter at which a segment with weighted handles reaches `fraction` of its duration.
double solveBezierParameter(double startWeight, double endWeight, double fraction) {
    if (std::abs(startWeight - 1.0 / 3) < 1e-4 && std::abs(endWeight - 1.0 / 3) < 1e-4) {
        return fraction;
    }
    double t = 0.5;
    for (double step = 0.25; step > 1e-8; step /= 2) {
        t += evaluateBezier(0, startWeight, 1 - endWeight, 1, t) < fraction ? step : -step;
    }
    return t;
}

struct Extrapolation {
    enum class Mode : char { Constant = 'C', Slope = 'K', Repeat = 'R', Mirror = 'M', RepeatWithOffset = 'A' };

    Mode mode = Mode::Constant;
    double cycleCount = std::numeric_limits<double>::infinity();
};

Extrapolation readExtrapolation(const FbxRecord& record) {
    const char code = record["Type"].getCharacter();
    const std::int64_t count = record["Repetition"].getInteger().value_or(-1);
    Extrapolation extrapolation;
    if (code == 'K' || (count != 0 && std::string_view("RMA").contains(code))) {
        extrapolation.mode = static_cast<Extrapolation::Mode>(code);
    }
    if (count > 0) {
        extrapolation.cycleCount = static_cast<double>(count);
    }
    return extrapolation;
}

/// The straight line from a key to a neighboring key.
struct Chord {
    double duration = 0;  ///< 0 if there is no neighbor.
    double slope = 0;
    double handleWeight = 1.0 / 3;
};

/// Returns the slope of an auto tangent between the chords `left` and `right`. `bias` is a fraction toward `right`.
double computeAutoSlope(const FbxKeyAttributes& key, const Chord& left, const Chord& right, double bias) {
    const bool isEnd = left.duration <= 0 || right.duration <= 0;
    const auto isFlat = [](const Chord& chord) { return chord.duration > 0 && chord.slope == 0; };
    if ((key.hasFlag(keyFlag::flatIfEqual) && (isFlat(left) || isFlat(right))) ||
        (key.hasFlag(keyFlag::noOvershoot) && left.slope * right.slope <= 0) || left.duration + right.duration <= 0) {
        return 0;
    }
    double slope = std::lerp(left.slope, right.slope, right.duration / (left.duration + right.duration));
    if (!key.hasFlag(keyFlag::timeIndependent)) {
        double direction = bias;
        if (!isEnd) {
            const double mean = (left.slope + right.slope) / 2;
            const double target = bias > 0 ? right.slope : left.slope;
            direction = std::abs(target - mean) > 1e-5 ? target - mean : bias;
            slope = std::lerp(mean, target, std::abs(bias));
        }
        // Beyond 500%, the bias also steepens the tangent quadratically.
        slope += std::copysign(40 * std::pow(std::max(std::abs(bias) - 5, 0.0), 2), direction);
    }
    if (key.hasFlag(keyFlag::noOvershoot)) {
        const auto computeLimit = [](const Chord& chord) {
            return chord.handleWeight > 0 ? std::abs(chord.slope) / chord.handleWeight : 0;
        };
        const double limit = slope * left.slope > 0 ? std::min(computeLimit(left), computeLimit(right)) : 0;
        return std::clamp(slope, -limit, limit);
    }
    return slope;
}

/// Evaluates a curve at any time.
class CurveEvaluator {
public:
    CurveEvaluator(const FbxCurve& curve, std::span<const float> values, std::vector<FbxKeyAttributes> attributes)
        : m_times(*curve.keyTimes), m_values(values), m_attributes(std::move(attributes)),
          m_before(readExtrapolation((*curve.record)["Pre-Extrapolation"])),
          m_after(readExtrapolation((*curve.record)["Post-Extrapolation"])) {
        for (FbxKeyAttributes& key : m_attributes) {
            for (float& parameter : key.parameters) {
                parameter = std::abs(parameter) < 1e12F ? parameter : 0;
            }
            for (float* weight : {&key.startWeight, &key.endWeight}) {
                *weight = *weight > 0 ? std::min(*weight, 1.0F) : 0;
            }
        }
    }

    double evaluate(double seconds) const {
        const bool isBefore = seconds < m_times.front();
        return isBefore || seconds > m_times.back() ? extrapolate(seconds, isBefore) : interpolate(seconds);
    }

private:
    enum class Side { Left, Right };

    Chord getChord(size_t key, Side side) const {
        if (side == Side::Left ? key == 0 : key + 1 == m_times.size()) {
            return {};
        }
        const size_t first = side == Side::Left ? key - 1 : key;
        const double duration = m_times[first + 1] - m_times[first];
        return {duration, duration > 0 ? (double{m_values[first + 1]} - m_values[first]) / duration : 0,
                side == Side::Left ? m_attributes[first].endWeight : m_attributes[first].startWeight};
    }

    /// Returns the slope that the segment starting at `key` stores for its start (`end` = 0) or its end (`end` = 1).
    double getStoredSlope(size_t key, size_t end) const {
        const FbxKeyAttributes& attributes = m_attributes[key];
        if (!attributes.hasFlag(keyFlag::constant | keyFlag::cubic)) {
            return getChord(key, Side::Right).slope;
        }
        return attributes.hasFlag(keyFlag::constant | keyFlag::tcbTangent) ? 0 : attributes.parameters[end];
    }

    double computeSlope(size_t key, Side side) const {
        const FbxKeyAttributes& attributes = m_attributes[key];
        const double stored = side == Side::Right ? getStoredSlope(key, 0) : key > 0 ? getStoredSlope(key - 1, 1) : 0;
        const bool isCubic = attributes.hasFlag(keyFlag::cubic) && !attributes.hasFlag(keyFlag::constant);
        const Chord left = getChord(key, Side::Left);
        const Chord right = getChord(key, Side::Right);
        if (isCubic && attributes.hasFlag(keyFlag::tcbTangent)) {
            // Kochanek and Bartels (1984).
            const auto [tension, continuity, bias] = attributes.parameters;
            const double corner = side == Side::Right ? continuity : -continuity;
            const double sum = (1 + bias) * (1 + corner) * left.slope + (1 - bias) * (1 - corner) * right.slope;
            return (1 - tension) * sum / (left.duration > 0 && right.duration > 0 ? 2 : 1);
        }
        if (!isCubic || attributes.hasFlag(keyFlag::userTangent)) {
            return stored;
        }
        return computeAutoSlope(attributes, left, right, (side == Side::Right ? stored : -stored) / 100);
    }

    double interpolate(double seconds) const {
        const size_t next = std::ranges::upper_bound(m_times, seconds + keyTimeEpsilon) - m_times.begin();
        const size_t key = next == 0 ? 0 : next - 1;
        if (next == m_times.size() || seconds - m_times[key] <= keyTimeEpsilon) {
            return m_values[key];
        }
        const FbxKeyAttributes& segment = m_attributes[key];
        const double start = m_values[key];
        const double end = m_values[next];
        const double duration = m_times[next] - m_times[key];
        const double fraction = (seconds - m_times[key]) / duration;
        if (segment.hasFlag(keyFlag::constant)) {
            return segment.hasFlag(keyFlag::constantNext) ? end : start;
        }
        if (!segment.hasFlag(keyFlag::cubic)) {
            return std::lerp(start, end, fraction);
        }
        return evaluateBezier(start, start + computeSlope(key, Side::Right) * segment.startWeight * duration,
                              end - computeSlope(next, Side::Left) * segment.endWeight * duration, end,
                              solveBezierParameter(segment.startWeight, segment.endWeight, fraction));
    }

    double extrapolate(double seconds, bool isBefore) const {
        using enum Extrapolation::Mode;
        const auto [mode, cycleCount] = isBefore ? m_before : m_after;
        const size_t key = isBefore ? 0 : m_times.size() - 1;
        const double period = m_times.back() - m_times.front();
        if (mode == Constant || period <= keyTimeEpsilon) {
            return m_values[key];
        }
        if (mode == Slope) {
            return m_values[key] + computeSlope(key, isBefore ? Side::Right : Side::Left) * (seconds - m_times[key]);
        }
        // `cycle` counts the completed repetitions, and `offset` is the distance into the current one.
        const double distance = std::min(std::abs(seconds - m_times[key]), cycleCount * period);
        const double cycle = std::min(std::floor((distance + keyTimeEpsilon) / period), cycleCount - 1);
        const double offset = distance - cycle * period;
        const bool isFromLastKey = isBefore != (mode == Mirror && std::fmod(cycle, 2) == 0);
        const double value = interpolate(isFromLastKey ? m_times.back() - offset : m_times.front() + offset);
        const double cycleOffset = mode == RepeatWithOffset ? double{m_values.back()} - m_values.front() : 0;
        return value + (isBefore ? -1 : 1) * (cycle + 1) * cycleOffset;
    }

    std::span<const double> m_times;
    std::span<const float> m_values;
    std::vector<FbxKeyAttributes> m_attributes;
    Extrapolation m_before;
    Extrapolation m_after;
};

}  // namespace

bool FbxCurve::isExtrapolated() const {
    return readExtrapolation((*record)["Pre-Extrapolation"]).mode != Extrapolation::Mode::Constant ||
           readExtrapolation((*record)["Post-Extrapolation"]).mode != Extrapolation::Mode::Constant;
}

Result<std::vector<double>> FbxCurve::computeStepTimes(double framesPerSecond, const FbxDocument& document) const {
    constexpr double rampSeconds = 1e-3;
    const double minInterval = std::max(1.5 / framesPerSecond, 2 * rampSeconds);
    const std::span<const double> keys = *keyTimes;
    const auto isSparse = [&](double first, double second) { return second - first > minInterval; };
    std::vector<double> times;
    if (std::ranges::adjacent_find(keys, isSparse) == keys.end()) {
        return times;
    }
    RT_TRY(const std::vector<FbxKeyAttributes> attributes, readKeyAttributes(*record, document));
    const auto isStep = [](const FbxKeyAttributes& key) { return key.hasFlag(keyFlag::constant); };
    if (std::ranges::none_of(attributes, isStep)) {
        return times;
    }
    RT_TRY(const std::vector<float> values, readKeyValues(*record, document));
    for (size_t key = 0; key + 1 < keys.size(); ++key) {
        if (isStep(attributes[key]) && values[key] != values[key + 1] && isSparse(keys[key], keys[key + 1])) {
            times.push_back(attributes[key].hasFlag(keyFlag::constantNext) ? keys[key] + rampSeconds
                                                                           : keys[key + 1] - rampSeconds);
        }
    }
    return times;
}

Result<std::vector<float>> FbxCurve::sampleValues(std::span<const double> times, const FbxDocument& document) const {
    RT_TRY(const std::vector<float> values, readKeyValues(*record, document));
    if (values.size() == 1) {
        return std::vector(times.size(), values[0]);
    }
    const std::span<const double> keys = *keyTimes;
    std::vector<float> samples(times.size());
    // A baked curve has a key at every sample, so its tangents are never decoded.
    std::optional<CurveEvaluator> evaluator;
    for (size_t sample = 0, key = 0; sample < times.size(); ++sample) {
        while (key + 1 < keys.size() && keys[key + 1] <= times[sample] + keyTimeEpsilon) {
            ++key;
        }
        if (std::abs(keys[key] - times[sample]) <= keyTimeEpsilon) {
            samples[sample] = values[key];
            continue;
        }
        if (!evaluator) {
            RT_TRY(std::vector<FbxKeyAttributes> attributes, readKeyAttributes(*record, document));
            evaluator.emplace(*this, values, std::move(attributes));
        }
        samples[sample] = static_cast<float>(evaluator->evaluate(times[sample]));
    }
    return samples;
}

}  // namespace rigtailor::fbx
