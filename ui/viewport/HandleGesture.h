#pragma once

#include "ui/render/ViewInput.h"

namespace rigtailor::viewport {

/// Converts pointer movement to a handle transform, using the handle and view captured at the press.
class HandleGesture {
public:
    /// `handle` must be in front of the camera. `axis` is -1 for the handle's center.
    HandleGesture(const render::Handle& handle, int axis, const render::View& view, const QPointF& pressPixel);

    /// Keeps the previous result if `pixel` has no solution, such as beyond an axis's vanishing point.
    void updateDrag(const QPointF& pixel);
    const render::HandleDrag& drag() const { return m_drag; }

private:
    std::optional<float> projectOntoAxis(const QPointF& pixel) const;
    std::optional<Vector3f> projectOntoRing(const QPointF& pixel) const;
    void updateTranslation(const QPointF& pixel);
    void updateRotation(const QPointF& pixel);
    void updateScale(const QPointF& pixel);

    render::View m_view;
    Vector3f m_center;
    Vector3f m_axis;
    QPointF m_centerPixel;
    QPointF m_pressPixel;
    std::optional<Vector3f> m_lastRadial;
    render::HandleDrag m_drag;
};

}  // namespace rigtailor::viewport
