#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/spline/SplineEditor.h"

class QSpinBox;

namespace rigtailor::ui::workspaces {

/// Sets, moves and deletes the key at the timeline's frame, and supplies the timeline's clip and markers.
class SplineKeyBar : public QWidget {
    Q_OBJECT
public:
    SplineKeyBar(EditorContext& context, SplineEditor& editor);

    TimelineSource getTimelineSource() const;
    TimelineAnnotations getAnnotations() const;

    /// Previews the key `markId` at `seconds` until the drag ends.
    void dragKey(const QString& markId, float seconds);
    void endDrag(bool isDropped);

signals:
    /// Emitted when the timeline's length or the dragged key's frame changes.
    void timelineChanged();

private:
    struct KeyDrag {
        int from = 0;
        int to = 0;
    };

    void updateControls();
    void moveKey(int from, int to);

    EditorContext& m_context;
    SplineEditor& m_editor;
    QPushButton* m_delete;
    QSpinBox* m_keyFrame;
    QSpinBox* m_end;
    std::optional<KeyDrag> m_drag;
};

}  // namespace rigtailor::ui::workspaces
