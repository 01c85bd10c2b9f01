#pragma once

#include "core/base/Diagnostic.h"
#include "core/humanoid/Role.h"
#include "core/model/Skeleton.h"

namespace rigtailor::retarget {

/// Ordered by ascending severity.
enum class Rating { Pass, Warning, Fail };

/// The name in JSON is "good", "check" or "bad". The displayed label is "Pass", "Warning" or "Fail".
std::string_view getRatingName(Rating rating);
std::string_view getRatingLabel(Rating rating);

enum class Metric {
    LimbAngle,     ///< Degrees, for the eight upper and lower arm and leg roles.
    Reach,         ///< Degrees, for each hand and foot.
    Roll,          ///< Degrees: the bend plane of each upper arm and leg, and the palm normal of each hand.
    Torso,         ///< Degrees, for the hips, the top of the spine and the head.
    FootSlide,     ///< Meters per second, for each foot.
    Floor,         ///< Meters above the floor, for each foot; for the spine and the head while they are below it.
    HandDistance,  ///< Meters; stored under the left hand's role.
};

inline constexpr std::array allMetrics{Metric::LimbAngle, Metric::Reach, Metric::Roll,        Metric::Torso,
                                       Metric::FootSlide, Metric::Floor, Metric::HandDistance};

struct MetricLabels {
    std::string_view key;      ///< The JSON key, such as "limb_angle".
    std::string_view label;    ///< The display name, such as "Limb angle".
    std::string_view unit;     ///< The display unit: "degrees", "cm/s" or "cm".
    float displayScale;        ///< Converts a curve's values to `unit`.
    std::string_view keyUnit;  ///< The unscaled unit, used in JSON: "deg", "m_per_s" or "m".
};

const MetricLabels& getMetricLabels(Metric metric);

/// One value per frame, with summary statistics.
struct Series {
    std::vector<float> values;   ///< NaN on frames where the metric does not apply.
    int measuredFrameCount = 0;  ///< If 0, all statistics below are 0.
    float mean = 0;
    float minimum = 0;
    float maximum = 0;
    int worstFrame = 0;  ///< The frame with the largest absolute value.
};

struct MetricCurve {
    Metric metric = Metric::LimbAngle;
    humanoid::Role role = humanoid::Role::Hips;
    Series series;
    Series sourceSeries;  ///< The source's values, for slide, floor and hand distance; otherwise empty.
    float limit = 0;      ///< Upper bound on the mean; 0 if the metric does not affect the rating.
    Rating rating = Rating::Pass;
    bool isDueToProportions = false;  ///< For `Reach`: the direction from the limb's own root matches the source.
};

/// The sole's lowest point per frame, in each character's model space.
struct FootTrail {
    std::vector<Vector3f> source;
    std::vector<Vector3f> target;
    std::vector<bool> isContact;  ///< Whether the source's sole is on the floor and stationary.
};

struct RetargetDiagnostic {
    Diagnostic diagnostic;  ///< The message names the worst frame and a likely cause.
    bool isOnSource = false;
    std::optional<humanoid::Role> role;
    BoneIndex bone = noBone;       ///< A source bone if `isOnSource`, otherwise a target bone.
    std::optional<Metric> metric;  ///< `std::nullopt` for a map or reference pose error, which affects every frame.
    int frame = 0;
};

struct ClipEvaluation {
    std::string name;
    std::vector<float> times;  ///< The time of each frame, in seconds.
    /// Also reflects the rigs' diagnostics, which `diagnostics` omits; see `collectRigDiagnostics`.
    Rating rating = Rating::Pass;
    std::vector<MetricCurve> curves;              ///< In the order of `allMetrics`.
    std::array<FootTrail, 2> trails;              ///< Left, right.
    std::vector<RetargetDiagnostic> diagnostics;  ///< Sorted by descending severity.

    /// Returns null if `metric` is not measured for `role`.
    const MetricCurve* findCurve(Metric metric, humanoid::Role role) const;

    /// Returns the curve of `metric` with the largest absolute mean.
    const MetricCurve& getWorstCurve(Metric metric) const;
};

}  // namespace rigtailor::retarget
