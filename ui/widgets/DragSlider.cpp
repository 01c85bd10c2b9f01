#include "ui/widgets/DragSlider.h"

#include <QKeyEvent>

#include <algorithm>

namespace rigtailor::ui::widgets {
constexpr double handleWidth = 12;

DragSlider::DragSlider(int stepCount) : QSlider(Qt::Horizontal) {
    setRange(0, stepCount);
    setSingleStep(std::max(stepCount / 100, 1));
    setPageStep(std::max(stepCount / 10, 1));
    setFocusPolicy(Qt::StrongFocus);
    connect(this, &QSlider::actionTriggered, this, [this] {
        if (!isSliderDown() && sliderPosition() != value()) {
            emit committed(sliderPosition());
        }
    });
}

bool DragSlider::event(QEvent* event) {
    const QEvent::Type type = event->type();
    if (isSliderDown() && (type == QEvent::FocusOut || type == QEvent::Hide ||
                           (type == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape))) {
        finishDrag(true);
    }
    if (isSliderDown() && (type == QEvent::ShortcutOverride || type == QEvent::KeyPress)) {
        event->accept();
        return true;
    }
    return QSlider::event(event);
}

double DragSlider::getPixelsPerStep() const {
    return std::max(width() - handleWidth, 1.0) / std::max(maximum() - minimum(), 1);
}

void DragSlider::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        return;
    }
    // A press on the handle must not change the value.
    const double handleCenter = handleWidth / 2 + (value() - minimum()) * getPixelsPerStep();
    const double x = event->position().x();
    m_startPixel = std::abs(x - handleCenter) <= handleWidth / 2 ? x : handleCenter;
    m_startStep = value();
    m_hasPreviewed = false;
    setSliderDown(true);
    mouseMoveEvent(event);
}

void DragSlider::mouseMoveEvent(QMouseEvent* event) {
    const int step = std::clamp(m_startStep + qRound((event->position().x() - m_startPixel) / getPixelsPerStep()),
                                minimum(), maximum());
    if (isSliderDown() && step != value()) {
        setValue(step);
        m_hasPreviewed = true;
        emit previewed(step);
    }
}

void DragSlider::mouseReleaseEvent(QMouseEvent* event) {
    if (isSliderDown() && event->button() == Qt::LeftButton) {
        finishDrag(value() == m_startStep);
    }
}

void DragSlider::wheelEvent(QWheelEvent* event) {
    if (hasFocus()) {
        QSlider::wheelEvent(event);
    } else {
        event->ignore();
    }
}

void DragSlider::finishDrag(bool isCancelled) {
    setSliderDown(false);
    if (!isCancelled) {
        emit committed(value());
    } else if (m_hasPreviewed) {
        setValue(m_startStep);
        emit cancelled();
    }
}

}  // namespace rigtailor::ui::widgets
