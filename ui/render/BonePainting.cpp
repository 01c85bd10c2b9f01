#include "ui/render/LabelPainting.h"
#include "ui/render/OverlayLayers.h"

#include <algorithm>

namespace rigtailor::render {
namespace {

enum class Emphasis { Ghost, Dimmed, Normal, Hovered, Selected };

struct Stroke {
    const BoneSegment* segment;
    Emphasis emphasis;
    float depth;
};

Emphasis getEmphasis(const BoneSegment& segment, const ModelInstance& instance, const InstanceBone& hovered) {
    if (segment.owner.bone == instance.selectedBone) {
        return Emphasis::Selected;
    }
    if (segment.owner == hovered) {
        return Emphasis::Hovered;
    }
    if (segment.isDimmed) {
        return Emphasis::Dimmed;
    }
    return instance.style == InstanceStyle::Ghost ? Emphasis::Ghost : Emphasis::Normal;
}

QColor getStrokeColor(const Stroke& stroke, const ModelInstance& instance, const ViewColors& colors) {
    const humanoid::Side side = stroke.segment->side;
    const bool isGhost = instance.style == InstanceStyle::Ghost;
    const QColor fallback = isGhost ? resolveColor(instance.ghostColor, colors.ghost) : colors.getBoneColor(side);
    const QColor color = resolveColor(instance.boneStyles[stroke.segment->owner.bone].color, fallback);
    if (stroke.emphasis >= Emphasis::Hovered) {
        return stroke.emphasis == Emphasis::Selected ? colors.selectedBone : color.lighter(125);
    }
    constexpr std::array opacities{0.6F, 0.3F, 0.85F};  // Indexed by `Emphasis`.
    return scaleAlpha(color, opacities[static_cast<size_t>(stroke.emphasis)]);
}

/// Paints the front faces of an octahedron that is widest near the head. Its edges indicate the bone's roll.
void paintOctahedralBone(QPainter& painter, const View& view, const BoneSegment& segment, const Affine3f& worldFromBone,
                         const QColor& color) {
    const Vector3f direction = (segment.tailInWorld - segment.headInWorld).normalized();
    const Eigen::Matrix3f axes = worldFromBone.linear().colwise().normalized();
    const Vector3f referenceAxis = std::abs(axes.col(2).dot(direction)) < 0.8F ? axes.col(2) : axes.col(0);
    const Vector3f side = direction.cross(referenceAxis).normalized() * segment.radius;
    const Vector3f binormal = direction.cross(side);
    const Vector3f center = segment.headInWorld + 0.16F * (segment.tailInWorld - segment.headInWorld);
    const std::array<Vector3f, 4> ring{center + side, center + binormal, center - side, center - binormal};

    painter.setPen(QPen(color.darker(190), 0));
    for (size_t corner = 0; corner < ring.size(); ++corner) {
        const Vector3f& next = ring[(corner + 1) % ring.size()];
        for (const auto& face : {std::array{ring[corner], next, segment.tailInWorld},
                                 std::array{next, ring[corner], segment.headInWorld}}) {
            const std::array pixels{view.projectToPixel(face[0]), view.projectToPixel(face[1]),
                                    view.projectToPixel(face[2])};
            if (!pixels[0] || !pixels[1] || !pixels[2]) {
                continue;
            }
            const QPointF first = *pixels[1] - *pixels[0];
            const QPointF second = *pixels[2] - *pixels[0];
            if (first.x() * second.y() < first.y() * second.x()) {
                const Vector3f normal = view.viewFromWorld() * (face[1] - face[0]).cross(face[2] - face[0]);
                const float light = normal.stableNormalized().dot(Vector3f(-0.5F, 0.6F, 0.62F));
                painter.setBrush(scaleAlpha(color.darker(120 - static_cast<int>(30 * light)), 0.85F));
                const std::array points{*pixels[0], *pixels[1], *pixels[2]};
                painter.drawConvexPolygon(points.data(), 3);
            }
        }
    }
}

void paintStroke(QPainter& painter, const Overlay& overlay, const Stroke& stroke) {
    const BoneSegment& segment = *stroke.segment;
    const ModelInstance& instance = overlay.scene.drawList().instances[segment.owner.instance];
    const auto head = overlay.view.projectToPixel(segment.headInWorld);
    const auto tail = overlay.view.projectToPixel(segment.tailInWorld);
    if (!head || !tail) {
        return;
    }
    const QColor color = getStrokeColor(stroke, instance, overlay.options.colors);
    const float radius = segment.radius / overlay.view.computeMetersPerPixel(segment.headInWorld);
    if (radius > 1.5F) {
        paintOctahedralBone(painter, overlay.view, segment,
                            instance.worldFromModel * instance.modelFromBone[segment.owner.bone], color);
    } else {
        painter.setPen(QPen(radius > 0 ? color : scaleAlpha(color, 0.45F), 0));
        painter.drawLine(*head, *tail);
    }
    if (radius > 0 || *head == *tail) {
        const qreal jointRadius = stroke.emphasis >= Emphasis::Hovered ? 4 : std::clamp(0.5F * radius, 1.5F, 3.5F);
        painter.setPen(jointRadius > 2 ? QPen(color.darker(190), 0) : QPen(Qt::NoPen));
        painter.setBrush(color);
        painter.drawEllipse(*head, jointRadius, jointRadius);
    }
}

void paintBoneAxes(QPainter& painter, const View& view, const ViewColors& colors, const ModelInstance& instance) {
    for (BoneIndex bone = 0; bone < instance.model->skeleton.size(); ++bone) {
        const Affine3f worldFromBone = instance.worldFromModel * instance.modelFromBone[bone];
        const Vector3f origin = worldFromBone.translation();
        const auto start = view.projectToPixel(origin);
        if (!start || instance.boneStyles[bone].isHidden) {
            continue;
        }
        const bool isSelected = bone == instance.selectedBone;
        const float length = (isSelected ? 46.0F : 16.0F) * view.computeMetersPerPixel(origin);
        for (int axis = 0; axis < 3; ++axis) {
            const auto end = view.projectToPixel(origin + length * worldFromBone.linear().col(axis).normalized());
            if (!end) {
                continue;
            }
            painter.setPen(QPen(colors.axes[axis], isSelected ? 2 : 1));
            painter.drawLine(*start, *end);
            if (isSelected) {
                const QPointF anchor = *start + 1.18 * (*end - *start);
                painter.drawText(QRectF(anchor, anchor), Qt::AlignCenter | Qt::TextDontClip, QChar('X' + axis));
            }
        }
    }
}

}  // namespace

bool isBoneVisible(const ModelInstance& instance, BoneIndex bone, const ViewOptions& options) {
    return options.showsBones || bone == instance.selectedBone || instance.model->meshes.empty();
}

void paintBones(QPainter& painter, const Overlay& overlay) {
    const std::vector<ModelInstance>& instances = overlay.scene.drawList().instances;
    std::vector<Stroke> strokes;
    for (const BoneSegment& segment : overlay.scene.segments()) {
        const ModelInstance& instance = instances[segment.owner.instance];
        if (isBoneVisible(instance, segment.owner.bone, overlay.options)) {
            strokes.push_back({&segment, getEmphasis(segment, instance, overlay.hovered),
                               overlay.view.computeDepth((segment.headInWorld + segment.tailInWorld) / 2)});
        }
    }
    std::ranges::stable_sort(strokes, {}, [](const Stroke& item) { return std::pair(item.emphasis, -item.depth); });
    for (const Stroke& stroke : strokes) {
        paintStroke(painter, overlay, stroke);
    }
    for (const ModelInstance& instance : instances) {
        if (overlay.options.showsBoneAxes && instance.style == InstanceStyle::Solid) {
            paintBoneAxes(painter, overlay.view, overlay.options.colors, instance);
        }
    }
}

}  // namespace rigtailor::render
