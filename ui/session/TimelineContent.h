#pragma once

#include <QColor>
#include <QString>

#include <optional>
#include <vector>

/// The data that a workspace provides to the timeline. An invalid color selects the theme's default.
namespace rigtailor::ui {

struct TimelineClip {
    QString name;
    int frameCount = 1;  ///< Includes both end frames. With 0, the clip is listed but disabled.
    float framesPerSecond = 30;

    bool operator==(const TimelineClip&) const = default;
};

struct TimelineSource {
    /// If not empty, the timeline plays these instead of the selected model's clips, even if no model is selected.
    std::vector<TimelineClip> clips;
    int defaultClipIndex = 0;    ///< Used until the user selects a clip, or if that clip is removed.
    bool startsPlaying = false;  ///< Starts playback when this source becomes active.
    /// If positive, the playable duration of the "No clip" entry among a model's clips.
    float secondsWithoutClip = 0;

    bool operator==(const TimelineSource&) const = default;
};

enum class MarkerShape { Key, Flag };

struct TimelineMarker {
    QString id;
    float seconds = 0;
    QString name;  ///< The tooltip, also drawn as a label if it fits.
    QColor color;
    MarkerShape shape = MarkerShape::Key;
};

struct TimelineSpan {
    float startSeconds = 0;
    float endSeconds = 0;
    QString name;
    QColor color;
};

struct TimelinePeak {
    QString id;
    int index = 0;  ///< Index into the curve's `values`.
    QString toolTip;
};

struct TimelineCurve {
    std::vector<float> values;  ///< Sampled uniformly over the clip. NaN breaks the line.
    QColor color;
    bool isDotted = false;
    std::vector<TimelinePeak> peaks;
};

/// Drawn above the ruler, with one lane per non-empty list.
struct TimelineAnnotations {
    std::vector<TimelineMarker> markers;
    std::vector<TimelineSpan> spans;
    std::vector<TimelineCurve> curves;  ///< Drawn on one scale that includes 0 and `limit`.
    QString caption;                    ///< Drawn above the curves; keeps an empty lane visible.
    std::optional<float> limit;         ///< Drawn as a dashed horizontal line.
};

}  // namespace rigtailor::ui
