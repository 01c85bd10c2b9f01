#pragma once

#include "ui/viewport/Navigation.h"
#include "ui/viewport/ViewTools.h"

#include <QWidget>

namespace rigtailor::viewport {

class ViewCanvas;

enum class Renderer {
    OpenGl,    ///< Version 3.3. If unavailable, the viewport falls back to `Software` and reports it.
    Software,  ///< Uses only QPainter.
};

enum class ViewSide { Front, Back, Left, Right, Top, Bottom };

/// Displays a draw list, with camera navigation and bone picking. It stores no selection. Positions are in logical
/// widget coordinates, independent of the device pixel ratio.
class Viewport : public QWidget {
    Q_OBJECT
public:
    explicit Viewport(QWidget* parent = nullptr, Renderer renderer = Renderer::OpenGl);
    ~Viewport() override;

    /// Sets `list`; fast enough to call per frame. The camera is reset only when the scene becomes non-empty.
    void setDrawList(render::DrawList list);
    const render::DrawList& drawList() const { return m_scene.drawList(); }

    void setOptions(const render::ViewOptions& options);
    const render::ViewOptions& options() const { return m_options; }

    void setRenderer(Renderer renderer);
    /// Returns the active renderer, which may differ from the requested one.
    Renderer renderer() const;
    /// Returns the reason for software rendering; empty if OpenGL is active.
    QString fallbackReason() const;

    /// Sets the facing direction of the instances, which defines the front view. The default is +Z.
    void setFacing(const Vector3f& directionInWorld);

    /// Frames all instances from the front, at a slight angle. Call it for a newly opened model.
    void resetView();
    void frameAll();
    /// Frames the selected bones, or everything if there are none.
    void frameSelection();
    /// Orients the camera to view `side`. Left and right are relative to the character.
    void setViewSide(ViewSide side);
    void toggleOrthographic();

    const render::Camera& camera() const { return m_camera; }
    void setCamera(const render::Camera& camera);

    render::View view() const { return {m_camera, size(), m_scene.bounds()}; }
    render::Viewpoint viewpoint() const;
    /// Returns the object that emits the handle and brush signals.
    ViewTools& tools() { return m_tools; }

    /// Returns `std::nullopt` if `point` (in world space) is behind the camera.
    std::optional<QPointF> projectToPixel(const Vector3f& point) const { return view().projectToPixel(point); }
    /// Returns the bone drawn at `pixel`, or else the dominant bone of the mesh there.
    render::InstanceBone pickBone(const QPointF& pixel) const;

    QSize sizeHint() const override { return {720, 540}; }
    QSize minimumSizeHint() const override { return {200, 150}; }

signals:
    /// Emitted on a click. For empty space, `instance` is -1 and `bone` is `noBone`.
    void bonePicked(int instance, int bone);
    /// Emitted when the camera or the pointer moves.
    void viewpointChanged();

protected:
    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Drag {
        Qt::MouseButton button;
        Gesture gesture;
        QPointF lastPixel;
        bool hasMoved;  ///< True once the movement exceeds the drag threshold.
    };

    void frameBox(const AlignedBox3f& boxInWorld);
    void setHoveredBone(const render::InstanceBone& bone);
    void setPointerPosition(const std::optional<QPointF>& pixel);
    void notifyViewpointChange();
    void redraw();

    render::Scene m_scene;
    render::Camera m_camera;
    render::ViewOptions m_options;
    float m_frontYaw = 0;
    std::optional<AlignedBox3f> m_framedBox;  ///< Reframed on resize, until the camera is moved.
    std::optional<Drag> m_drag;
    render::InstanceBone m_hovered;
    ViewTools m_tools{m_scene, m_options};
    std::optional<QPointF> m_pointer;
    render::Viewpoint m_lastViewpoint;
    std::unique_ptr<ViewCanvas> m_canvas;  ///< Declared last because it references the other members.
};

}  // namespace rigtailor::viewport
