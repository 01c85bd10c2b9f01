#pragma once

#include "ui/render/Camera.h"
#include "ui/render/DrawList.h"

/// Value types that describe viewport input.
namespace rigtailor::render {

/// A handle drag, relative to its start. Only one of translation, rotation and scale differs from the identity.
struct HandleDrag {
    QString id;
    Gizmo kind = Gizmo::Move;  ///< `Gizmo::Move` for a drag of the center.
    int axis = -1;             ///< The handle's local axis, or -1 for its center.

    Vector3f translationInWorld = Vector3f::Zero();
    float angleInRadians = 0;  ///< Right-handed about `axis`; not wrapped to [-pi, pi].
    Quaternionf rotationInWorld = Quaternionf::Identity();
    Vector3f scaleInHandle = Vector3f::Ones();  ///< Positive scale factors.

    Affine3f worldFromStart = Affine3f::Identity();
    Affine3f worldFromHandle = Affine3f::Identity();  ///< `worldFromStart` with the delta applied.
};

/// A point on the posed mesh of an instance.
struct SurfacePoint {
    int instance = -1;
    int mesh = -1;
    size_t triangle = 0;
    Vector3f barycentrics = Vector3f::Zero();  ///< Coordinates in `triangle`.
    Vector3f pointInWorld = Vector3f::Zero();
    Vector3f normalInWorld = Vector3f::UnitY();
};

struct BrushedVertex {
    int mesh = 0;
    std::uint32_t vertex = 0;
    float falloff = 0;  ///< 1 at the brush center, 0 at its radius.
};

/// One brush sample. Fast strokes are interpolated, so that consecutive dabs overlap.
struct BrushDab : SurfacePoint {
    /// The posed vertices of the instance's paintable meshes within the brush radius.
    std::vector<BrushedVertex> vertices;
    Qt::KeyboardModifiers modifiers;
};

/// The camera position and direction, and the pointer ray.
struct Viewpoint {
    Vector3f eyeInWorld{0, 0.9F, 4.5F};
    Vector3f directionInWorld = -Vector3f::UnitZ();
    std::optional<Ray> pointerInWorld;  ///< `std::nullopt` if the pointer is outside the view.

    bool operator==(const Viewpoint&) const = default;
};

}  // namespace rigtailor::render
