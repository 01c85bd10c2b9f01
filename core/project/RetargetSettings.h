#pragma once

#include <filesystem>
#include <string>

namespace rigtailor::inline project {

enum class ReferencePoseKind { Bind, Node, Frame, File };

/// The pose that retargeting uses as a model's rest pose.
struct ReferencePoseSelection {
    ReferencePoseKind kind = ReferencePoseKind::Bind;
    std::string clip;            ///< The clip name, for `Frame`.
    int frame = 0;               ///< The 0-based frame index, for `Frame`.
    std::filesystem::path file;  ///< An absolute path, for `File`.

    bool operator==(const ReferencePoseSelection&) const = default;
};

inline constexpr double minRetargetRate = 1;
inline constexpr double maxRetargetRate = 240;
inline constexpr double minLimbLimit = 0.1;
inline constexpr double maxLimbLimit = 45;

/// One model's retargeting settings. A project has at most one source and one target.
struct RetargetSettings {
    bool isSource = false;
    bool isTarget = false;
    ReferencePoseSelection referencePose;

    /// The following settings apply only if the model is the target.
    bool plantsFeet = false;
    bool isInPlace = false;
    double framesPerSecond = 30;
    double limbLimitDegrees = 5;

    bool operator==(const RetargetSettings&) const = default;
};

}  // namespace rigtailor::inline project
