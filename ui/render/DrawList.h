#pragma once

#include "core/model/Model.h"

#include <QColor>
#include <QString>

#include <array>
#include <compare>
#include <memory>
#include <optional>

/// The data that a workspace submits for drawing. World space is in meters, Y up, with the floor at y = 0. An invalid
/// `QColor` selects the theme's color. Text is never parsed as markup.
namespace rigtailor::render {

enum class InstanceStyle {
    Solid,
    Ghost,  ///< Transparent, single-colored and not pickable.
};

/// By default a bone is colored by its side, and dimmed if it is not a joint or influences no vertices.
struct BoneStyle {
    QColor color;
    bool isDimmed = false;
    bool isHidden = false;
};

/// One value per vertex; ignored if the size differs. Renderers detect changes by pointer identity, so reuse the
/// pointer for unchanged values and never mutate them.
using VertexValues = std::shared_ptr<const std::vector<Vector3f>>;

/// Per-instance overrides of a mesh's data. Unlike the model, they are cheap to replace every frame.
struct MeshOverrides {
    /// In mesh space; skinned but not morphed. The bounds of a skinned mesh use the original vertices, so that framing
    /// is stable.
    VertexValues positions;
    VertexValues normals;                ///< Parallel to `positions`; defaults to the mesh's normals.
    VertexValues colors;                 ///< sRGB in [0, 1]; replaces the material color and texture.
    std::vector<Affine3f> boneFromMesh;  ///< Inverse bind matrix overrides, one per skin joint.
};

/// A posed model. An empty vector selects the default for that member.
struct ModelInstance {
    std::shared_ptr<const Model> model;            ///< The cache key; reuse the pointer across frames.
    std::vector<Affine3f> modelFromBone;           ///< One per bone; defaults to the bind pose.
    std::vector<std::vector<float>> morphWeights;  ///< Indexed [mesh][morph]; defaults to `defaultWeight`.
    Affine3f worldFromModel = Affine3f::Identity();
    std::vector<bool> visibleMeshes;  ///< One per mesh; defaults to each body group's first submodel.
    InstanceStyle style = InstanceStyle::Solid;
    QColor ghostColor;
    std::vector<BoneStyle> boneStyles;  ///< One per bone.
    BoneIndex selectedBone = noBone;
    QString caption;                           ///< Drawn on the floor below the instance.
    std::vector<MeshOverrides> meshOverrides;  ///< One per mesh.
};

/// An open line strip. Like markers and labels, it is drawn over the instances without depth testing.
struct Polyline {
    std::vector<Vector3f> pointsInWorld;
    QColor color;
    float widthInPixels = 1.5F;
    bool isDashed = false;
};

struct Marker {
    Vector3f positionInWorld = Vector3f::Zero();
    QColor color;
    float radiusInPixels = 4;
};

/// Identifies a bone of `DrawList::instances`. The default value refers to no bone.
struct InstanceBone {
    int instance = -1;
    BoneIndex bone = noBone;

    bool operator==(const InstanceBone&) const = default;
};

enum class LabelStyle {
    Text,   ///< Drawn next to the anchor.
    Badge,  ///< A filled rounded rectangle centered on the anchor, for short text.
};

struct Label {
    Vector3f anchorInWorld = Vector3f::Zero();
    QString text;
    QColor color;
    LabelStyle style = LabelStyle::Text;
    qreal offsetInPixels = 0;  ///< Rightward offset, for badges with the same anchor.
    InstanceBone bone;         ///< The bone that a click on the badge picks.
};

enum class HandleShape { Circle, Square, Diamond, Ring };

/// The manipulator drawn along the handle's local axes, at a constant screen size.
enum class Gizmo { None, Move, Rotate, Scale };

/// A draggable control, drawn on top. A drag only emits `HandleDrag`; the draw list determines the position.
struct Handle {
    QString id;  ///< Unique in the draw list. Removing the handle cancels its drag.
    Affine3f worldFromHandle = Affine3f::Identity();
    QString label;  ///< Visible while the handle is selected or hovered.
    QColor color;
    HandleShape shape = HandleShape::Circle;
    Gizmo gizmo = Gizmo::None;
    std::array<bool, 3> gizmoAxes{true, true, true};
    /// Whether the center can be dragged in the view plane. With `Gizmo::Scale`, that drag scales uniformly.
    bool isDraggable = true;
    bool isSelected = false;
    bool isAlwaysLabeled = false;
    bool isFramed = false;  ///< Included in the framing bounds; implied if there are no instances.
    float radiusInPixels = 6;
};

struct InstanceMesh {
    int instance = 0;
    int mesh = 0;

    auto operator<=>(const InstanceMesh&) const = default;
};

/// A left drag that starts on a paintable surface emits `BrushDab`s. Elsewhere, or with Alt, it orbits the camera.
struct Brush {
    float radiusInMeters = 0.05F;
    QColor color;
    std::vector<InstanceMesh> targets;  ///< Paintable meshes; defaults to all solid instances.
};

struct LegendEntry {
    QColor color;
    QString text;
};

/// A color legend, drawn in the bottom-right corner of the view.
struct Legend {
    QString title;
    std::vector<LegendEntry> entries;
    bool isGradient = false;  ///< If true, `entries` are evenly spaced stops with optional text.
};

struct DrawList {
    std::vector<ModelInstance> instances;
    std::vector<Polyline> lines;
    std::vector<Marker> markers;
    std::vector<Label> labels;
    std::vector<Handle> handles;
    std::optional<Brush> brush;
    std::optional<Legend> legend;
};

}  // namespace rigtailor::render
