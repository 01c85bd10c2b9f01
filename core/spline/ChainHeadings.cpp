#include "core/spline/ChainTemplate.h"

#include <algorithm>

namespace rigtailor::spline {
namespace {

/// The sine of the minimum bend angle; smaller angles are treated as rounding errors in the input.
constexpr double minBendSine = 1e-3;

/// Returns the coordinate axis least aligned with `tangent`. Ties select `preferred`, to keep the model's axes.
Vector3d findLeastAlignedAxis(const Vector3d& tangent, int preferred) {
    int best = preferred;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(tangent[axis]) < std::abs(tangent[best]) - minBendSine) {
            best = axis;
        }
    }
    return Vector3d::Unit(best);
}

/// Returns one normal per joint, with consistent signs; empty if the chain is straight.
std::vector<Vector3d> computeBendNormals(std::span<const ChainHeading> headings, BendNormal mode) {
    std::vector<Vector3d> normals;
    Vector3d sum = Vector3d::Zero();
    for (size_t joint = 1; joint < headings.size(); ++joint) {
        Vector3d normal = headings[joint - 1].tangent.cross(headings[joint].tangent);
        if (normal.norm() > minBendSine) {
            normal.normalize();
            normal *= !normals.empty() && normal.dot(normals.back()) < 0 ? -1 : 1;
            normals.resize(joint + 1, normal);
            sum += normal;
        } else if (!normals.empty()) {
            normals.push_back(normals.back());
        }
    }
    if (!normals.empty() && mode != BendNormal::Each) {
        const Vector3d end = mode == BendNormal::Last ? normals.back() : normals.front();
        std::ranges::fill(normals, mode == BendNormal::Average ? normalizeOrDefault(sum, end) : end);
    }
    return normals;
}

}  // namespace

std::vector<ChainHeading> computeChainHeadings(const ChainTemplate& chain, const SplineOptions& options,
                                               const SourceLocation& location, Diagnostics& diagnostics) {
    std::vector<ChainHeading> headings(chain.joints.size());
    for (size_t joint = 0; joint < headings.size(); ++joint) {
        const size_t from = std::min(joint, headings.size() - 2);
        headings[joint].tangent = (chain.joints[from + 1].position - chain.joints[from].position).normalized();
    }
    const std::vector<Vector3d> normals = computeBendNormals(headings, options.bendNormal);
    Vector3d transportedUp = findLeastAlignedAxis(headings.front().tangent, options.upAxis);
    bool isUpAlongChain = false;
    for (size_t joint = 0; joint < headings.size(); ++joint) {
        const Vector3d& tangent = headings[joint].tangent;
        const auto removeTangent = [&](const Vector3d& v) -> Vector3d { return v - tangent * tangent.dot(v); };
        if (joint > 0) {
            const ChainHeading& previous = headings[joint - 1];
            transportedUp = computeShortestArc(previous.tangent, tangent, previous.up) * previous.up;
        }
        Vector3d up = removeTangent(options.getUpInModel().value_or(normals.empty() ? transportedUp : normals[joint]));
        if (up.norm() < minBendSine) {
            isUpAlongChain = true;
            up = removeTangent(transportedUp);
        }
        // Preserve the sign: the projection flips where the chain crosses the up direction.
        headings[joint].up = up.normalized() * (joint > 0 && up.dot(transportedUp) < 0 ? -1 : 1);
    }
    if (isUpAlongChain && options.getUpInModel()) {
        diagnostics.push_back(makeWarning("spline.up-along-chain", location,
                                          "The chain is parallel to Up direction ('up_dir'), so a fallback is used "
                                          "there. Choose one perpendicular to the chain, or auto."));
    }
    return headings;
}

}  // namespace rigtailor::spline
