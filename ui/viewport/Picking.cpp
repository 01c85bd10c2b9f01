#include "ui/viewport/Picking.h"

#include "ui/render/GizmoGeometry.h"
#include "ui/render/OverlayLayers.h"
#include "ui/viewport/SurfacePicker.h"

#include <QLineF>

#include <algorithm>
#include <limits>
#include <ranges>

namespace rigtailor::viewport {
namespace {

using namespace render;

constexpr qreal pickRadiusInPixels = 6;

/// Returns the ranking distance from `pixel` to `segment`, or `std::nullopt` beyond the pick radius.
std::optional<qreal> computePickDistance(const BoneSegment& segment, const View& view, const QPointF& pixel) {
    const auto head = view.projectToPixel(segment.headInWorld);
    const auto tail = view.projectToPixel(segment.radius > 0 ? segment.tailInWorld : segment.headInWorld);
    if (!head || !tail) {
        return std::nullopt;
    }
    const QLineF line(*head, *tail);
    const qreal fraction = findClosestParameter(line, pixel);
    const qreal distance = QLineF(pixel, line.pointAt(fraction)).length();
    if (distance > std::max(pickRadiusInPixels,
                            (1 - fraction) * segment.radius / view.computeMetersPerPixel(segment.headInWorld))) {
        return std::nullopt;
    }
    // At a joint, prefer the bone that starts there to the one that ends there, and a main bone to a coincident helper.
    const bool isOnJoint = QLineF(pixel, *head).length() < 4;
    return distance - (isOnJoint ? 3 : 0) + (segment.isDimmed ? 3.5 : 0);
}

BoneIndex findDominantBone(const Skin& skin, std::span<const std::uint32_t> corners, const Vector3f& barycentrics) {
    std::map<BoneIndex, float> weights;
    const size_t count = skin.influencesPerVertex;
    for (int corner = 0; corner < 3; ++corner) {
        for (size_t influence = corners[corner] * count; influence < (corners[corner] + 1) * count; ++influence) {
            weights[skin.joints[skin.jointIndices[influence]].bone] += barycentrics[corner] * skin.weights[influence];
        }
    }
    const auto dominant = std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; });
    return dominant == weights.end() ? noBone : dominant->first;
}

}  // namespace

InstanceBone pickDrawnBone(const Scene& scene, const View& view, const ViewOptions& options, const QPointF& pixel) {
    constexpr qreal badgeRadiusInPixels = 11;
    for (const Label& label : scene.drawList().labels | std::views::reverse) {
        const auto anchor = view.projectToPixel(label.anchorInWorld);
        if (label.bone.bone != noBone && anchor &&
            QLineF(*anchor + QPointF(label.offsetInPixels, 0), pixel).length() <= badgeRadiusInPixels) {
            return label.bone;
        }
    }
    InstanceBone best;
    qreal minDistance = std::numeric_limits<qreal>::infinity();
    for (const BoneSegment& segment : scene.segments()) {
        const ModelInstance& instance = scene.drawList().instances[segment.owner.instance];
        if (instance.style == InstanceStyle::Ghost || !isBoneVisible(instance, segment.owner.bone, options)) {
            continue;
        }
        if (const auto distance = computePickDistance(segment, view, pixel); distance && *distance < minDistance) {
            minDistance = *distance;
            best = segment.owner;
        }
    }
    return best;
}

InstanceBone pickSkinBone(const Scene& scene, const View& view, const ViewOptions& options, const QPointF& pixel) {
    const auto point = SurfacePicker(scene, options).findNearestHit(view.computeRay(pixel));
    if (!point) {
        return {};
    }
    const Mesh& mesh = scene.drawList().instances[point->instance].model->meshes[point->mesh];
    const BoneIndex bone =
        findDominantBone(mesh.skin, std::span(mesh.indices).subspan(3 * point->triangle, 3), point->barycentrics);
    return bone == noBone ? InstanceBone() : InstanceBone{point->instance, bone};
}

}  // namespace rigtailor::viewport
