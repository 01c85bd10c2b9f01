#include "ui/workspaces/spline/SplineKeyBar.h"

#include "core/spline/SplineKeys.h"
#include "ui/session/QtText.h"

#include <QSpinBox>

namespace rigtailor::ui::workspaces {
namespace {

using namespace widgets;
using operations::editSplineKey, operations::SplineKeyAction;

QSpinBox* createFrameBox(const char* name, const QString& description, int minimum) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setAccessibleName(description);
    box->setToolTip(description);
    box->setRange(minimum, spline::maxSplineFrame);
    box->setKeyboardTracking(false);
    box->setAlignment(Qt::AlignRight);
    return box;
}

}  // namespace

SplineKeyBar::SplineKeyBar(EditorContext& context, SplineEditor& editor)
    : m_context(context), m_editor(editor),
      m_delete(createButton("deleteKey", tr("Delete Key"), createIcon(IconId::Close))),
      m_keyFrame(createFrameBox("keyFrame", tr("Move this key to another frame"), 0)),
      m_end(createFrameBox("timelineEnd", tr("The timeline's last frame. A bake ends at the last key."), 1)) {
    QPushButton* set = createButton("setKey", tr("Set Key"), createIcon(IconId::Key));
    set->setToolTip(tr("Keep the pose at this frame (K). Once there is a key, every change of pose sets one."));
    set->addAction({}, Qt::Key_K, set, &QPushButton::click);
    m_delete->setToolTip(tr("Delete the key at this frame (Shift+K)"));
    m_delete->addAction({}, QKeySequence(Qt::SHIFT | Qt::Key_K), m_delete, &QPushButton::click);
    m_end->setValue(60);
    QVBoxLayout* column = createColumn(this, 0);
    column->setSpacing(6);
    column->addLayout(createRow({set, m_delete}));
    column->addLayout(createRow({createLabel(tr("Key at"), TextRole::Secondary), m_keyFrame, nullptr,
                                 createLabel(tr("End frame"), TextRole::Secondary), m_end}));

    connect(set, &QPushButton::clicked, this, [this] { m_editor.editSplineAtFrame(editSplineKey, {}); });
    connect(m_delete, &QPushButton::clicked, this,
            [this] { m_editor.editSplineAtFrame(editSplineKey, {.action = SplineKeyAction::Delete}); });
    connect(m_keyFrame, &QSpinBox::valueChanged, this, [this](int to) { moveKey(m_context.playback.frame(), to); });
    connect(m_end, &QSpinBox::valueChanged, this, &SplineKeyBar::timelineChanged);
    connect(&editor, &SplineEditor::changed, this, &SplineKeyBar::updateControls);
    connect(&context.playback, &Playback::changed, this, &SplineKeyBar::updateControls);
}

void SplineKeyBar::updateControls() {
    const SplinePreview* spline = m_editor.spline();
    setEnabled(spline != nullptr);
    if (!spline) {
        return;
    }
    const int frame = m_context.playback.frame();
    const bool isOnKey = !m_context.playback.isPlaying() && spline::hasKeyAt(spline->animation, frame);
    if (!isOnKey && (m_delete->hasFocus() || m_keyFrame->hasFocus())) {
        setFocus();  // Otherwise the next spin box gets the focus and consumes Undo and Space.
    }
    m_delete->setEnabled(isOnKey);
    m_keyFrame->setEnabled(isOnKey);
    const QSignalBlocker frameBlocker(m_keyFrame);
    const QSignalBlocker endBlocker(m_end);
    m_keyFrame->setValue(frame);
    m_end->setMinimum(std::max(1, spline::getLastKeyFrame(spline->animation)));
}

void SplineKeyBar::moveKey(int from, int to) {
    const bool isMoved =
        to != from && m_editor.edit(editSplineKey, {.action = SplineKeyAction::Move, .frame = from, .targetFrame = to});
    m_context.playback.seekFrame(isMoved ? to : from);
}

TimelineSource SplineKeyBar::getTimelineSource() const {
    const SplinePreview* spline = m_editor.spline();
    if (!spline) {
        return {};
    }
    const spline::SplineAnimation& animation = spline->animation;
    return {.clips = {{toQString(animation.clipName), std::max(m_end->value(), spline::getLastKeyFrame(animation)) + 1,
                       static_cast<float>(animation.framesPerSecond)}}};
}

TimelineAnnotations SplineKeyBar::getAnnotations() const {
    TimelineAnnotations annotations;
    if (const SplinePreview* spline = m_editor.spline()) {
        for (const spline::SplineKey& key : spline->animation.keys) {
            const int frame = m_drag && m_drag->from == key.frame ? m_drag->to : key.frame;
            annotations.markers.push_back({QString::number(key.frame),
                                           static_cast<float>(frame / spline->animation.framesPerSecond),
                                           QString::number(frame)});
        }
    }
    return annotations;
}

void SplineKeyBar::dragKey(const QString& markId, float seconds) {
    if (const SplinePreview* spline = m_editor.spline()) {
        m_drag = KeyDrag{markId.toInt(), qRound(seconds * spline->animation.framesPerSecond)};
        emit timelineChanged();
    }
}

void SplineKeyBar::endDrag(bool isDropped) {
    if (const std::optional<KeyDrag> drag = std::exchange(m_drag, std::nullopt)) {
        moveKey(drag->from, isDropped ? drag->to : drag->from);
    }
}

}  // namespace rigtailor::ui::workspaces
