#include "core/formats/assimp/worker/ColladaCurve.h"

#include "core/base/Limits.h"
#include "core/formats/assimp/worker/SceneImport.h"

namespace rigtailor::assimp {
namespace {

constexpr double colladaBakeRate = 30;
constexpr Limit colladaFrameLimit{"frames in a COLLADA clip", 250'000};

std::string_view getInterpolation(const ColladaCurve& curve, size_t key) {
    return key < curve.interpolations.size() ? std::string_view(curve.interpolations[key]) : "LINEAR";
}

double evaluateCubicBezier(const std::array<double, 4>& points, double t) {
    const double u = 1 - t;
    return u * u * (u * points[0] + 3 * t * points[1]) + t * t * (3 * u * points[2] + t * points[3]);
}

/// Evaluates `component` at `seconds`, which lies between `key` and the next key.
double evaluateSegment(const ColladaCurve& curve, size_t key, size_t component, double seconds) {
    const size_t from = key * curve.componentCount + component;
    const size_t to = from + curve.componentCount;
    const auto [startTime, endTime] = std::pair(curve.times[key], curve.times[key + 1]);
    const double fraction = (seconds - startTime) / (endTime - startTime);
    const std::string_view interpolation = getInterpolation(curve, key);
    const size_t dimension = std::min(curve.inTangents.size(), curve.outTangents.size()) / curve.values.size();
    if (interpolation == "STEP") {
        return curve.values[from];
    }
    if ((interpolation != "BEZIER" && interpolation != "HERMITE") || dimension == 0 || dimension > 2) {
        return std::lerp(curve.values[from], curve.values[to], fraction);
    }
    const double out = curve.outTangents[dimension * (from + 1) - 1];
    const double in = curve.inTangents[dimension * (to + 1) - 1];
    if (interpolation == "HERMITE") {
        return evaluateCubicBezier(
            {curve.values[from], curve.values[from] + out / 3, curve.values[to] - in / 3, curve.values[to]}, fraction);
    }
    double parameter = fraction;
    if (dimension == 2) {
        const std::array times{startTime, std::clamp(curve.outTangents[2 * from], startTime, endTime),
                               std::clamp(curve.inTangents[2 * to], startTime, endTime), endTime};
        parameter = 0.5;
        for (int exponent = 2; exponent < 30; ++exponent) {
            parameter += std::ldexp(evaluateCubicBezier(times, parameter) < seconds ? 1.0 : -1.0, -exponent);
        }
    }
    return evaluateCubicBezier({curve.values[from], out, in, curve.values[to]}, parameter);
}

/// Returns the key times, and further times within the segments that are not linear in the node's transform. That
/// includes linear angles, since Assimp converts keys to quaternions.
std::vector<double> listBakeTimes(const ColladaCurve& curve, double start, double end) {
    constexpr double stepSeconds = 1e-3;
    std::vector<double> times{start, end};
    times.append_range(curve.times);
    for (size_t key = 0; key + 1 < curve.times.size(); ++key) {
        const double from = std::max(curve.times[key], start);
        const double to = std::min(curve.times[key + 1], end);
        const std::string_view interpolation = getInterpolation(curve, key);
        const auto values = std::span(curve.values).subspan(key * curve.componentCount, 2 * curve.componentCount);
        const bool isConstant =
            std::ranges::equal(values.first(curve.componentCount), values.last(curve.componentCount));
        if (interpolation == "STEP") {
            times.push_back(std::max(from, to - stepSeconds));
        } else if ((to - from) * colladaBakeRate > 1.5 &&
                   (interpolation != "LINEAR" || (!isConstant && curve.componentCount < 16))) {
            for (auto frame = std::llround((from - start) * colladaBakeRate) + 1;
                 frame < std::llround((to - start) * colladaBakeRate); ++frame) {
                times.push_back(start + static_cast<double>(frame) / colladaBakeRate);
            }
        }
    }
    std::erase_if(times, [&](double seconds) { return seconds < start || seconds > end; });
    std::ranges::sort(times);
    times.erase(std::ranges::unique(times, [](double a, double b) { return std::abs(b - a) < 1e-4; }).begin(),
                times.end());
    return times;
}

}  // namespace

Result<std::optional<ColladaCurve>> readColladaCurve(XmlNode sampler, const ColladaIndex& index) {
    const auto readInput = [&](const char* semantic) {
        return readNumbers(index.findInputSource(sampler, semantic).child("float_array"));
    };
    ColladaCurve curve{.times = readInput("INPUT"),
                       .values = readInput("OUTPUT"),
                       .interpolations = readTokens(findNameArray(index.findInputSource(sampler, "INTERPOLATION"))),
                       .inTangents = readInput("IN_TANGENT"),
                       .outTangents = readInput("OUT_TANGENT")};
    if (curve.times.empty() || curve.values.empty()) {
        return std::nullopt;
    }
    curve.componentCount = curve.values.size() / curve.times.size();
    const auto isFinite = [](double number) { return std::isfinite(number); };
    if (curve.values.size() % curve.times.size() != 0 || curve.componentCount > 16 ||
        !std::ranges::all_of(curve.times, isFinite) || !std::ranges::is_sorted(curve.times) ||
        !std::ranges::all_of(curve.values, isFinite)) {
        return makeMalformedSceneError(std::format("the sampler '{}' has invalid or mismatched times and values",
                                                   sampler.attribute("id").value()));
    }
    return curve;
}

Result<ColladaCurve> bakeColladaCurve(const ColladaCurve& curve, double start, double end) {
    RT_CHECK(
        checkLimit(colladaFrameLimit, static_cast<std::uint64_t>(std::min((end - start) * colladaBakeRate, 1e18)), {}));
    ColladaCurve baked{.componentCount = curve.componentCount};
    for (const double seconds : listBakeTimes(curve, start, end)) {
        const size_t next = std::ranges::upper_bound(curve.times, seconds) - curve.times.begin();
        const size_t key = std::max<size_t>(next, 1) - 1;
        const bool isOutside = next == 0 || next == curve.times.size();
        baked.times.push_back(seconds - start);
        for (size_t component = 0; component < curve.componentCount; ++component) {
            baked.values.push_back(isOutside ? curve.values[key * curve.componentCount + component]
                                             : evaluateSegment(curve, key, component, seconds));
        }
    }
    return baked;
}

}  // namespace rigtailor::assimp
