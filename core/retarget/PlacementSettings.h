#pragma once

#include "core/base/Schema.h"
#include "core/retarget/Placement.h"

namespace rigtailor::retarget {

inline constexpr double maxGoalMeters = 1e5;
inline constexpr double maxReleaseSeconds = 3600;
inline constexpr double minHeadHeight = 0.001;
inline constexpr double maxHeadHeight = 1000;

enum class ThrowingHand { Left, Right };

/// The per-clip part of a `PlacementGoal`.
struct ClipGoal {
    std::optional<ThrowingHand> hand;
    std::optional<Vector3f> aim;
    std::optional<float> releaseSeconds;
    std::optional<Vector3f> endPosition;

    bool operator==(const ClipGoal&) const = default;
    static const Schema& getSchema();
};

/// All settings that apply to one clip.
struct GoalSettings {
    ClipGoal clip;
    std::optional<float> headHeight;

    PlacementGoal toPlacementGoal() const;
    static const Schema& getSchema();
};

struct StoredClipGoal {
    ClipGoal goal;
    std::string clipName;  ///< Valid UTF-8.

    static const Schema& getSchema();
};

/// The goals of the clips that are retargeted onto a model.
struct PlacementSettings {
    std::optional<float> headHeight;
    std::vector<StoredClipGoal> clips;

    GoalSettings getGoal(std::string_view clipName) const;
    /// Removes the entry of `clipName` if `goal` is empty.
    void setGoal(std::string_view clipName, const ClipGoal& goal);
    static const Schema& getSchema();
};

}  // namespace rigtailor::retarget
