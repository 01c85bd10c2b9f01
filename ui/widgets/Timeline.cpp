#include "ui/widgets/Timeline.h"

#include "ui/session/QtText.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QShortcut>
#include <QStandardItemModel>

namespace rigtailor::ui::widgets {

Timeline::Timeline(EditorContext& context) : m_context(context) {
    setObjectName("timeline");
    setFocusPolicy(Qt::ClickFocus);
    Playback* playback = &context.playback;
    QToolButton* previous = createIconButton("previousFrame", IconId::PreviousFrame, tr("Previous frame (Left)"));
    QToolButton* next = createIconButton("nextFrame", IconId::NextFrame, tr("Next frame (Right)"));
    for (const double factor : {0.1, 0.25, 0.5, 1.0, 2.0}) {
        m_speed->addItem(tr("%L1×").arg(factor), factor);
    }
    m_speed->setToolTip(tr("Speed"));
    m_speed->setFixedWidth(fontMetrics().horizontalAdvance("0.25×") + 40);
    m_inPlace->setObjectName("inPlace");
    m_inPlace->setText(tr("In place"));
    m_inPlace->setToolTip(tr("Remove horizontal root motion in the preview. The clip is not modified."));
    m_inPlace->setCheckable(true);
    m_loop->setCheckable(true);
    m_clips->setMaximumWidth(280);
    m_clips->setToolTip(tr("Clip (Ctrl+Up, Ctrl+Down)"));
    m_counter->setObjectName("frameCounter");
    m_counter->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    auto* controls = createRow({m_clips, previous, m_play, next, m_loop, m_speed, m_inPlace, nullptr, m_counter}, 4);
    controls->setStretch(0, 1);
    QVBoxLayout* column = createColumn(this);
    column->setContentsMargins(panelMargin, panelSpacing, panelMargin, panelSpacing);
    column->setSpacing(2);
    column->addLayout(controls);
    column->addSpacing(4);
    column->addWidget(m_lanes);
    column->addWidget(m_scrubber);

    const auto bindAction = [this](QToolButton* button, Qt::Key key, const auto& action) {
        connect(button, &QToolButton::clicked, this, action);
        connect(new QShortcut(key, this), &QShortcut::activated, this, action);
    };
    bindAction(m_play, Qt::Key_Space, [playback] { playback->setPlaying(!playback->isPlaying()); });
    bindAction(previous, Qt::Key_Left, [playback] { playback->stepFrames(-1); });
    bindAction(next, Qt::Key_Right, [playback] { playback->stepFrames(1); });
    for (const Qt::Key key : {Qt::Key_Up, Qt::Key_Down}) {
        connect(new QShortcut(Qt::CTRL | key, this), &QShortcut::activated, this, [this, key] {
            QKeyEvent press(QEvent::KeyPress, key, Qt::NoModifier);  // The combo box skips disabled clips.
            QCoreApplication::sendEvent(m_clips, &press);
        });
    }
    connect(m_loop, &QToolButton::clicked, playback, &Playback::setLooping);
    connect(m_inPlace, &QToolButton::clicked, &context.viewState, &ViewState::setInPlace);
    connect(m_scrubber, &Scrubber::scrubbed, playback, &Playback::seekFrame);
    connect(m_clips, &QComboBox::activated, playback, [playback](int row) {
        if (playback->source().clips.empty()) {
            playback->selectClip(row - 1);
        } else {
            playback->selectSourceClip(row);
        }
    });
    connect(m_lanes, &TimelineLanes::scrubbed, playback, &Playback::seekSeconds);
    connect(m_speed, &QComboBox::activated, playback,
            [playback, this] { playback->setSpeed(m_speed->currentData().toFloat()); });
    connect(playback, &Playback::changed, this, &Timeline::updateControls);
    context.connectRefresh(this, &Timeline::updateControls);
    updateControls();
}

void Timeline::populateClips() {
    const std::vector<TimelineClip>& workspaceClips = m_context.playback.source().clips;
    if (m_model == m_context.selectedModel() && m_workspaceClips == workspaceClips && m_clips->count() > 0) {
        return;
    }
    m_model = m_context.selectedModel();
    m_workspaceClips = workspaceClips;
    m_clips->clear();
    for (const TimelineClip& clip : workspaceClips) {
        m_clips->addItem(clip.name);
        static_cast<QStandardItemModel*>(m_clips->model())->item(m_clips->count() - 1)->setEnabled(clip.frameCount > 0);
    }
    if (workspaceClips.empty()) {
        m_clips->addItem(tr("No clip"));
        for (size_t clip = 0; m_model && clip < m_model->clips.size(); ++clip) {
            m_clips->addItem(toQString(m_model->clips[clip].name));
        }
    }
    m_inPlace->setVisible(workspaceClips.empty());
}

void Timeline::updateControls() {
    populateClips();
    const Playback& playback = m_context.playback;
    const int count = playback.frameCount();
    const int row = m_workspaceClips.empty() ? playback.getClipIndex(m_context.selection.model()) + 1
                                             : playback.getSourceClipIndex();
    if (row != m_clips->currentIndex()) {
        m_clips->setCurrentIndex(row);
    }
    if (const QString speed = tr("%L1×").arg(playback.speed()); speed != m_speed->currentText()) {
        m_speed->setPlaceholderText(speed);  // A script can set an unlisted speed.
        m_speed->setCurrentIndex(m_speed->findText(speed));
    }
    m_play->setIcon(createIcon(playback.isPlaying() ? IconId::Pause : IconId::Play));
    m_loop->setChecked(playback.isLooping());
    m_scrubber->setFrame(playback.frame(), count);
    // The time is snapped to the frame, so that the lane cursor aligns with the playhead.
    m_lanes->setTime(playback.duration() * playback.frame() / std::max(count - 1, 1), playback.duration());
    const auto formatCounter = [count](float seconds, int frame) {
        return count == 0 ? "" : tr("%1 s     Frame %2 / %3").arg(formatQNumber(seconds, 2)).arg(frame).arg(count - 1);
    };
    // Reserves the width of the last frame's text, so that extra digits neither clip nor shift the layout.
    m_counter->setMinimumWidth(
        m_counter->fontMetrics().horizontalAdvance(formatCounter(playback.duration(), count - 1)) + 2);
    m_counter->setText(formatCounter(playback.getSeconds(), playback.frame()));
}

}  // namespace rigtailor::ui::widgets
