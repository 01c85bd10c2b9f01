#pragma once

#include "ui/render/Overlay.h"
#include "ui/viewport/HandleGesture.h"

#include <QObject>

class QMouseEvent;

namespace rigtailor::viewport {

/// Handles pointer input for a scene's handles and brush. Every stroke, and every drag that moved, ends with exactly
/// one signal: finished or canceled.
class ViewTools : public QObject {
    Q_OBJECT
public:
    /// `scene` and `options` must outlive this object.
    ViewTools(const render::Scene& scene, const render::ViewOptions& options) : m_scene(scene), m_options(options) {}

    /// Returns whether a handle or the brush accepted `event`. If so, forward the move and release events too.
    bool handlePress(const render::View& view, const QMouseEvent& event);
    void handleMove(const render::View& view, const QMouseEvent& event);
    void handleRelease() { endInteraction(isTargetMissing()); }
    void cancelInteraction() { endInteraction(true); }
    bool isActive() const { return m_gesture || m_strokePixel; }

    /// Returns whether `pixel` is over a handle or a paintable surface.
    bool updateHover(const render::View& view, const std::optional<QPointF>& pixel);
    const render::ToolState& state() const { return m_state; }

signals:
    void stateChanged();

    void handleClicked(const QString& id);
    void handleMoved(const rigtailor::render::HandleDrag& drag);
    void handleDropped(const rigtailor::render::HandleDrag& drag);
    void handleDragCancelled(const QString& id);

    void strokeBegan();
    void brushed(const rigtailor::render::BrushDab& dab);
    void strokeFinished();
    void strokeCancelled();

private:
    const render::Handle* findHandle(const QString& id) const;
    bool isTargetMissing() const;
    void extendStroke(const render::View& view, const QMouseEvent& event);
    void endInteraction(bool isCancelled);

    const render::Scene& m_scene;
    const render::ViewOptions& m_options;
    render::ToolState m_state;
    std::optional<HandleGesture> m_gesture;
    QPointF m_pressPixel;
    bool m_hasMoved = false;
    std::optional<QPointF> m_strokePixel;  ///< The position of the stroke's last dab.
};

}  // namespace rigtailor::viewport
