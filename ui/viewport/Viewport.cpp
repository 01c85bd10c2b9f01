#include "ui/viewport/Viewport.h"

#include "core/base/Numbers.h"
#include "ui/render/FixedCamera.h"
#include "ui/viewport/Picking.h"
#include "ui/viewport/ViewCanvas.h"

#include <QMouseEvent>

namespace rigtailor::viewport {

using namespace render;

Viewport::Viewport(QWidget* parent, Renderer renderer) : QWidget(parent) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setAccessibleName(tr("3D view"));
    const auto paint = [this](QPainter& painter) {
        const QString hint = tr("Drag: orbit   Shift+drag: pan   Wheel: zoom   F: frame   "
                                "1, 3, 7: front, side, top   5: orthographic");
        ViewOptions overlayOptions = m_options;
        if (findFixedCamera(m_scene.drawList())) {
            overlayOptions.showsRuler = overlayOptions.showsHint = false;
        }
        paintOverlay(painter, {m_scene, view(), overlayOptions, m_hovered, hint, fallbackReason(), m_tools.state()});
    };
    m_canvas = std::make_unique<ViewCanvas>(m_scene, m_camera, m_options, paint, this);
    connect(&m_tools, &ViewTools::stateChanged, m_canvas.get(), &ViewCanvas::redrawOverlay);
    setRenderer(renderer);
    resetView();
}

Viewport::~Viewport() = default;

void Viewport::setDrawList(DrawList list) {
    const bool wasEmpty = m_scene.bounds().isEmpty();
    m_scene.setDrawList(std::move(list));
    if (wasEmpty && !m_scene.bounds().isEmpty()) {
        resetView();
    }
    redraw();
}

void Viewport::setOptions(const ViewOptions& options) {
    m_options = options;
    redraw();
}

void Viewport::setRenderer(Renderer renderer) {
    m_canvas->setRenderer(renderer);
}

Renderer Viewport::renderer() const {
    return m_canvas->renderer();
}

QString Viewport::fallbackReason() const {
    return m_canvas->fallbackReason();
}

void Viewport::setFacing(const Vector3f& directionInWorld) {
    const float yaw = std::atan2(directionInWorld.x(), directionInWorld.z());
    m_camera.yaw += yaw - std::exchange(m_frontYaw, yaw);
    redraw();
}

void Viewport::resetView() {
    m_camera = {.yaw = m_frontYaw + toRadians(20.0F), .pitch = toRadians(10.0F)};
    frameAll();
}

void Viewport::frameAll() {
    // Include the rest-pose height, because a crouching character may stand up in another clip.
    AlignedBox3f box = m_scene.bounds();
    if (const AlignedBox3f rest = m_scene.getRestBounds(); !box.isEmpty() && !rest.isEmpty()) {
        box.max().y() += std::clamp(rest.max().y() - box.max().y(), 0.0F, box.sizes().y());
    }
    frameBox(box);
}

void Viewport::frameSelection() {
    const AlignedBox3f selection = m_scene.computeSelectionBounds();
    frameBox(selection.isEmpty() ? m_scene.bounds() : selection);
}

void Viewport::frameBox(const AlignedBox3f& boxInWorld) {
    m_framedBox = boxInWorld;
    m_camera = fitCameraToBox(m_camera, boxInWorld, size());
    redraw();
}

void Viewport::setViewSide(ViewSide side) {
    // Yaw and pitch in degrees, indexed by `ViewSide`.
    constexpr std::array<std::pair<float, float>, 6> angles{{{0, 0}, {180, 0}, {90, 0}, {-90, 0}, {0, 90}, {0, -90}}};
    const auto [yaw, pitch] = angles.at(static_cast<size_t>(side));
    m_camera.yaw = m_frontYaw + toRadians(yaw);
    m_camera.pitch = toRadians(pitch);
    m_framedBox.reset();
    redraw();
}

void Viewport::toggleOrthographic() {
    m_camera.isOrthographic = !m_camera.isOrthographic;
    redraw();
}

void Viewport::setCamera(const Camera& camera) {
    m_camera = camera;
    m_framedBox.reset();
    redraw();
}

Viewpoint Viewport::viewpoint() const {
    const View currentView(m_camera, size(), {});
    return {currentView.eyeInWorld(), -currentView.viewFromWorld().row(2).transpose(),
            m_pointer ? std::optional(currentView.computeRay(*m_pointer)) : std::nullopt};
}

InstanceBone Viewport::pickBone(const QPointF& pixel) const {
    const InstanceBone drawn = pickDrawnBone(m_scene, view(), m_options, pixel);
    return drawn.bone != noBone ? drawn : pickSkinBone(m_scene, view(), m_options, pixel);
}

bool Viewport::event(QEvent* event) {
    const QEvent::Type type = event->type();
    if (!m_tools.isActive()) {
        return QWidget::event(event);
    }
    if (type == QEvent::FocusOut || type == QEvent::Hide || type == QEvent::MouseButtonPress ||
        (type == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape)) {
        m_tools.cancelInteraction();
    }
    // Block input that could change the camera or the project during a drag.
    if (type == QEvent::ShortcutOverride || type == QEvent::KeyPress || type == QEvent::Wheel ||
        type == QEvent::MouseButtonPress) {
        event->accept();
        return true;
    }
    return QWidget::event(event);
}

void Viewport::resizeEvent(QResizeEvent* /*event*/) {
    if (m_framedBox) {
        frameBox(*m_framedBox);
    }
    m_canvas->resize(size());
    redraw();
}

void Viewport::mousePressEvent(QMouseEvent* event) {
    if (m_tools.handlePress(view(), *event)) {
        m_framedBox.reset();
        setHoveredBone({});
        return;
    }
    m_drag = {event->button(), getGesture(event->button(), event->modifiers()), event->position(), false};
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
    setPointerPosition(event->position());
    if (m_tools.isActive()) {
        m_tools.handleMove(view(), *event);
        return;
    }
    if (m_drag && !event->buttons().testFlag(m_drag->button)) {
        m_drag.reset();  // Another window received the release event.
    }
    if (!m_drag) {
        const bool isOverTool = m_tools.updateHover(view(), event->position());
        setHoveredBone(isOverTool ? InstanceBone() : pickDrawnBone(m_scene, view(), m_options, event->position()));
        return;
    }
    constexpr qreal dragThresholdInPixels = 4;
    const QPointF movement = event->position() - m_drag->lastPixel;
    if (m_drag->hasMoved || movement.manhattanLength() > dragThresholdInPixels) {
        m_drag->hasMoved = true;
        m_drag->lastPixel = event->position();
        setCamera(dragCamera(view(), m_drag->gesture, movement));
        m_tools.updateHover(view(), std::nullopt);
        setHoveredBone({});
    }
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
    if (m_tools.isActive() && event->button() == Qt::LeftButton) {
        m_tools.handleRelease();
    }
    if (!m_drag || m_drag->button != event->button()) {
        return;
    }
    const bool isClick = !std::exchange(m_drag, {})->hasMoved;
    if (isClick && event->button() == Qt::LeftButton && !event->modifiers().testFlag(Qt::AltModifier)) {
        const InstanceBone picked = pickBone(event->position());
        emit bonePicked(picked.instance, picked.bone);
    }
}

void Viewport::wheelEvent(QWheelEvent* event) {
    const float notches = static_cast<float>(event->angleDelta().y()) / int{QWheelEvent::DefaultDeltasPerStep};
    setCamera(zoomCamera(view(), notches, event->position()));
}

void Viewport::leaveEvent(QEvent* /*event*/) {
    setHoveredBone({});
    setPointerPosition(std::nullopt);
    if (!m_tools.isActive()) {
        m_tools.updateHover(view(), std::nullopt);
    }
}

void Viewport::setHoveredBone(const InstanceBone& bone) {
    if (std::exchange(m_hovered, bone) != bone) {
        m_canvas->redrawOverlay();
    }
}

void Viewport::setPointerPosition(const std::optional<QPointF>& pixel) {
    m_pointer = pixel;
    notifyViewpointChange();
}

void Viewport::notifyViewpointChange() {
    if (const Viewpoint current = viewpoint(); std::exchange(m_lastViewpoint, current) != current) {
        emit viewpointChanged();
    }
}

void Viewport::redraw() {
    m_camera = findFixedCamera(m_scene.drawList()).value_or(m_camera);
    notifyViewpointChange();
    m_canvas->redraw();
}

}  // namespace rigtailor::viewport
