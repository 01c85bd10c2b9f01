#include "core/source/port/JiggleLimits.h"

#include "core/base/Numbers.h"

#include <algorithm>
#include <limits>

namespace rigtailor::source {
namespace {

class BodyVolume {
public:
    explicit BodyVolume(std::span<const RagdollPart> parts) {
        for (const RagdollPart& part : parts) {
            // The arms are far from their bind pose in every animation.
            if (part.group != HitGroup::LeftArm && part.group != HitGroup::RightArm) {
                m_hulls.emplace_back(part.computeBounds(), &part.hull);
            }
        }
    }

    /// Returns 0 for a `point` outside the body.
    double computeDepth(const Vector3d& point) const {
        double depth = 0;
        for (const auto& [bounds, hull] : m_hulls) {
            if (bounds.contains(point)) {
                depth = std::max(depth, -hull->findNearestPlane(point).signedDistance(point));
            }
        }
        return depth;
    }

    Vector3d findOutwardDirection(const Vector3d& point) const {
        Vector3d direction = Vector3d::UnitY();
        double minDistance = std::numeric_limits<double>::max();
        for (const ConvexHull* hull : m_hulls | std::views::values) {
            if (const auto& plane = hull->findNearestPlane(point); plane.signedDistance(point) < minDistance) {
                minDistance = plane.signedDistance(point);
                direction = plane.normal();
            }
        }
        return direction;
    }

private:
    std::vector<std::pair<Eigen::AlignedBox3d, const ConvexHull*>> m_hulls;
};

/// Returns the largest swing, up to `maxRadians`, at which none of `points` is deeper in `body` than at rest. The swing
/// is toward each of `azimuthDegrees`, measured about the bone's Z axis from +X to +Y.
double findMaxSwing(const Isometry3d& modelFromBone, std::span<const Vector3d> points, const BodyVolume& body,
                    std::initializer_list<double> azimuthDegrees, double maxRadians) {
    constexpr double stepRadians = toRadians(2.5);
    constexpr double depthTolerance = 0.1;
    double limit = maxRadians;
    for (const Vector3d& point : points) {
        const double maxDepth = body.computeDepth(point) + depthTolerance;
        const Vector3d offset = point - modelFromBone.translation();
        for (const double degrees : azimuthDegrees) {
            const Vector3d axis =
                modelFromBone.linear() * Vector3d(-std::sin(toRadians(degrees)), std::cos(toRadians(degrees)), 0);
            for (int step = 1; step * stepRadians <= limit; ++step) {
                if (body.computeDepth(modelFromBone.translation() +
                                      Eigen::AngleAxisd(step * stepRadians, axis) * offset) > maxDepth) {
                    limit = (step - 1) * stepRadians;
                }
            }
        }
    }
    return limit;
}

Matrix3d buildJiggleAxes(const Vector3d& direction, const Vector3d& outward) {
    const Vector3d z = direction.normalized();
    const Vector3d side = outward.cross(z);
    const Vector3d x = side.norm() > 1e-3 ? side.normalized() : z.unitOrthogonal();
    return (Matrix3d() << x, z.cross(x), z).finished();
}

}  // namespace

void fitJiggleLimits(std::span<PortJiggleBone> bones, PortSkeleton& skeleton, std::span<const RagdollPart> parts) {
    constexpr double minConeRadians = toRadians(10.0);
    constexpr double minInwardRadians = toRadians(2.0);
    const BodyVolume body(parts);
    // Per bone: the tips that its swing moves, its own and a sample of its descendants'.
    std::vector<std::vector<Vector3d>> tips(skeleton.bones.size());
    for (PortJiggleBone& jiggle : bones | std::views::reverse) {
        if (!jiggle.tip) {
            continue;
        }
        mdl::JiggleRule& rule = jiggle.rule;
        PortBone& bone = skeleton.bones[rule.bone];
        std::vector<Vector3d>& points = tips[rule.bone];
        points.push_back(*jiggle.tip);
        tips[bone.parent].insert(tips[bone.parent].end(), {points.front(), points.back()});

        bone.modelFromBone.linear() =
            buildJiggleAxes(*jiggle.tip - bone.modelFromBone.translation(), body.findOutwardDirection(*jiggle.tip));
        if (!jiggle.hasUserAngle) {
            const double cone = findMaxSwing(bone.modelFromBone, points, body, {0, 45, 90, 135, 180}, *rule.maxAngle);
            rule.maxAngle = std::max(cone, std::min(minConeRadians, *rule.maxAngle));
        }
        const double inward = findMaxSwing(bone.modelFromBone, points, body, {240, 270, 300}, *rule.maxAngle);
        if (inward < *rule.maxAngle) {
            rule.hasAxisConstraint = rule.hasTipRange[1] = true;
            rule.tipRanges[1] = {-std::max(inward, minInwardRadians), *rule.maxAngle};
        }
    }
}

}  // namespace rigtailor::source
