#pragma once

#include "ui/workspaces/proportions/GamePreview.h"

#include <QLabel>
#include <QPushButton>

namespace rigtailor::ui::workspaces {

/// Supplies the preview's clips to the timeline, describes the selected one, and loads and unloads clip files.
class GameClips : public QWidget {
    Q_OBJECT
public:
    GameClips(EditorContext& context, GamePreview& preview);

    TimelineSource getTimelineSource() const { return m_preview.modelPreview().getTimelineSource(); }

    /// `clip` and `getFrameIndex` require a loaded scene.
    source::Motion clip() const { return m_preview.modelPreview().getMotion(); }
    int getFrameIndex() const { return m_preview.modelPreview().getFrameIndex(); }

private:
    /// The inputs of the description: the scene, the motion, the tuning, and whether the generated trick is shown.
    using DescriptionKey = std::tuple<std::shared_ptr<const PreviewScene>, source::Motion, source::TrickTuning, bool>;

    QString describeClip(const source::Motion& motion) const;
    void updatePanel();

    GamePreview& m_preview;
    QLabel* m_description;
    QPushButton* m_unload;
    DescriptionKey m_describedKey;
};

}  // namespace rigtailor::ui::workspaces
