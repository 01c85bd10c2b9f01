#pragma once

#include "ui/session/Selection.h"
#include "ui/session/TimelineContent.h"

#include <QElapsedTimer>
#include <QTimer>

namespace rigtailor::ui {

/// The selected clip of each model, and a shared clock. The clock's range is that of the selected model's clip, unless
/// the workspace provides its own clips. This state is neither saved nor undoable.
class Playback : public QObject {
    Q_OBJECT
public:
    Playback(const Document& document, const Selection& selection);

    /// For the rest pose, `getClipIndex` returns -1 and `getClip` null. A document change invalidates the pointer.
    int getClipIndex(AssetId model) const;
    const Clip* getClip(AssetId model) const;
    const Clip* selectedClip() const { return getClip(m_selection.model()); }

    /// Selects the clip at `index` for the selected model; -1 selects the rest pose.
    void selectClip(int index);

    /// Sets the clips of the active workspace. The selected clip is stored per `owner`.
    void setSource(const QString& owner, TimelineSource newSource);
    const TimelineSource& source() const { return m_source; }
    /// Returns the selected index in the source's clips, or -1 if there are none.
    int getSourceClipIndex() const;
    void selectSourceClip(int index);

    /// The timeline's position and length; all are 0 if there is no clip to play.
    float getSeconds() const { return wrapTime(duration()); }
    float duration() const { return getRange().value_or(Range()).duration; }
    int frameCount() const;

    /// Returns the time within the clip of `model`.
    float getSeconds(AssetId model) const;
    int frame() const { return findNearestFrame(getSeconds()); }
    void seekFrame(int frame);
    /// Seeks to the frame nearest to `seconds`.
    void seekSeconds(float seconds);
    void stepFrames(int frames);

    bool isPlaying() const { return m_timer.isActive(); }
    /// Selects a default clip if none is selected.
    void setPlaying(bool isPlaying);

    bool isLooping() const { return m_isLooping; }
    void setLooping(bool isLooping);
    float speed() const { return m_speed; }
    void setSpeed(float speed);

signals:
    void changed();

private:
    struct ClipSelection {
        int index = -1;
        std::string name;  ///< Identifies the clip if a re-export changes its index.
    };

    struct Range {
        float duration = 0;
        float framesPerSecond = 30;
    };

    std::optional<Range> getRange() const;
    float wrapTime(float duration) const;
    int findNearestFrame(float seconds) const;
    void selectDefaultClip();
    void advanceTime();
    void removeClosedModels();

    const Document& m_document;
    const Selection& m_selection;
    std::map<fs::path, ClipSelection> m_selectionByPath;
    TimelineSource m_source;
    QString m_owner;
    std::map<QString, ClipSelection> m_selectionByOwner;
    float m_seconds = 0;
    float m_speed = 1;
    bool m_isLooping = true;
    QTimer m_timer;
    QElapsedTimer m_elapsed;
};

}  // namespace rigtailor::ui
