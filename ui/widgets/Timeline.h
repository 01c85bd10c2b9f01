#pragma once

#include "ui/session/EditorContext.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Scrubber.h"
#include "ui/widgets/TimelineLanes.h"

namespace rigtailor::ui::widgets {

/// Selects and plays the clips of the selected model or the workspace. While it is visible, Space toggles playback and
/// the arrow keys step by one frame.
class Timeline : public QWidget {
    Q_OBJECT
public:
    explicit Timeline(EditorContext& context);

    TimelineLanes& lanes() const { return *m_lanes; }

private:
    void populateClips();
    void updateControls();

    EditorContext& m_context;
    std::shared_ptr<const Model> m_model;
    std::vector<TimelineClip> m_workspaceClips;
    QComboBox* m_clips = createComboBox("clips", tr("Clip"));
    QComboBox* m_speed = createComboBox("speed", tr("Speed"));
    QToolButton* m_inPlace = new QToolButton;
    QToolButton* m_play = createIconButton("play", IconId::Play, tr("Play or pause (Space)"));
    QToolButton* m_loop = createIconButton("loop", IconId::Loop, tr("Loop"));
    TimelineLanes* m_lanes = new TimelineLanes;
    Scrubber* m_scrubber = new Scrubber;
    QLabel* m_counter = createLabel();
};

}  // namespace rigtailor::ui::widgets
