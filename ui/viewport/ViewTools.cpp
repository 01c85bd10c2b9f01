#include "ui/viewport/ViewTools.h"

#include "core/base/Numbers.h"
#include "ui/viewport/SurfacePicker.h"

#include <QLocale>
#include <QMouseEvent>

#include <algorithm>

namespace rigtailor::viewport {
namespace {

using namespace render;

QString formatDragLabel(const HandleDrag& drag) {
    if (drag.kind == Gizmo::Rotate) {
        return ViewTools::tr("%L1°").arg(qRound(toDegrees(drag.angleInRadians)));
    }
    const float factor = drag.scaleInHandle[std::max(drag.axis, 0)];
    return drag.kind == Gizmo::Scale ? ViewTools::tr("%L1×").arg(factor, 0, 'f', 2) : QString();
}

}  // namespace

bool ViewTools::handlePress(const View& view, const QMouseEvent& event) {
    if (event.button() != Qt::LeftButton || event.modifiers().testFlag(Qt::AltModifier) ||
        !updateHover(view, event.position())) {
        return false;
    }
    if (m_state.activePart) {
        const HandlePart part = *m_state.activePart;
        const Handle& handle = *findHandle(part.id);
        if (part.axis >= 0 || handle.isDraggable || handle.gizmo == Gizmo::Scale) {
            m_gesture.emplace(handle, part.axis, view, event.position());
        }
        m_pressPixel = event.position();
        m_hasMoved = false;
        emit handleClicked(part.id);
    } else {
        m_strokePixel = event.position();
        emit strokeBegan();
        extendStroke(view, event);
    }
    return true;
}

void ViewTools::handleMove(const View& view, const QMouseEvent& event) {
    // If another window received the release event, cancel instead of committing.
    if (isTargetMissing() || !event.buttons().testFlag(Qt::LeftButton)) {
        cancelInteraction();
    } else if (m_strokePixel) {
        extendStroke(view, event);
    } else if (m_gesture && (m_hasMoved || (event.position() - m_pressPixel).manhattanLength() > 3)) {
        m_hasMoved = true;
        m_gesture->updateDrag(event.position());
        const HandleDrag drag = m_gesture->drag();
        m_state.dragLabel = formatDragLabel(drag);
        emit handleMoved(drag);
        emit stateChanged();
    }
}

bool ViewTools::updateHover(const View& view, const std::optional<QPointF>& pixel) {
    const DrawList& list = m_scene.drawList();
    ToolState newState;
    if (pixel) {
        newState.activePart = pickHandlePart(list.handles, view, *pixel);
    }
    if (pixel && list.brush && !newState.activePart) {
        newState.brushHit = SurfacePicker(m_scene, m_options).findPaintableHit(view.computeRay(*pixel));
    }
    const bool hasChanged = newState.activePart != m_state.activePart || newState.brushHit || m_state.brushHit;
    m_state = std::move(newState);
    if (hasChanged) {
        emit stateChanged();
    }
    return m_state.activePart || m_state.brushHit;
}

const Handle* ViewTools::findHandle(const QString& id) const {
    const std::vector<Handle>& handles = m_scene.drawList().handles;
    const auto found = std::ranges::find(handles, id, &Handle::id);
    return found == handles.end() ? nullptr : &*found;
}

bool ViewTools::isTargetMissing() const {
    return m_gesture ? findHandle(m_gesture->drag().id) == nullptr : !m_scene.drawList().brush;
}

void ViewTools::extendStroke(const View& view, const QMouseEvent& event) {
    constexpr int maxDabCount = 16;
    const std::optional<Brush>& brush = m_scene.drawList().brush;
    if (!brush || !m_strokePixel) {
        return;
    }
    const QLineF path(*std::exchange(m_strokePixel, event.position()), event.position());
    const Vector3f referencePoint = m_state.brushHit ? m_state.brushHit->pointInWorld : view.camera().target;
    const qreal spacing = std::max(0.5 * brush->radiusInMeters / view.computeMetersPerPixel(referencePoint), 1.0);
    const int count = std::clamp(static_cast<int>(std::ceil(path.length() / spacing)), 1, maxDabCount);
    // Compute all dabs before emitting any, because a slot may modify the scene.
    SurfacePicker picker(m_scene, m_options);
    std::vector<BrushDab> dabs;
    for (int step = 1; step <= count; ++step) {
        m_state.brushHit = picker.findPaintableHit(view.computeRay(path.pointAt(static_cast<qreal>(step) / count)));
        if (m_state.brushHit) {
            dabs.push_back({*m_state.brushHit, picker.findBrushedVertices(*m_state.brushHit), event.modifiers()});
        }
    }
    for (const BrushDab& dab : dabs) {
        if (m_strokePixel) {
            emit brushed(dab);
        }
    }
    emit stateChanged();
}

void ViewTools::endInteraction(bool isCancelled) {
    const std::optional<HandleGesture> gesture = std::exchange(m_gesture, std::nullopt);
    const bool wasStroking = std::exchange(m_strokePixel, std::nullopt).has_value();
    m_state.dragLabel.clear();
    if (gesture && m_hasMoved) {
        emit isCancelled ? handleDragCancelled(gesture->drag().id) : handleDropped(gesture->drag());
    } else if (wasStroking) {
        emit isCancelled ? strokeCancelled() : strokeFinished();
    }
    emit stateChanged();
}

}  // namespace rigtailor::viewport
