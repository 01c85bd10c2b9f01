#include "core/spline/StripedTube.h"

namespace rigtailor::spline {
namespace {

constexpr std::uint32_t tubeSides = 24;
constexpr std::uint32_t sidesPerStripe = 3;
constexpr int ringsPerBone = 4;
constexpr double radiusRatio = 0.06;

/// Returns two joints, the dominant one first, and its weight: 1 at a bone's midpoint and 0.5 at a joint.
std::pair<std::array<std::uint16_t, 2>, float> computeTubeWeights(const SegmentParameter& segment, size_t jointCount) {
    const auto current = static_cast<std::uint16_t>(segment.index);
    const bool isPastMiddle = segment.fraction > 0.5 || current == 0;
    const auto other = static_cast<std::uint16_t>(isPastMiddle ? current + 1 : current - 1);
    // The last joint has no bone, so it has full weight at the end of the tube.
    const double otherWeight = std::max(0.0, isPastMiddle ? segment.fraction - 0.5 : 0.5 - segment.fraction) *
                               (size_t{other} + 1 == jointCount ? 2 : 1);
    const auto dominantWeight = static_cast<float>(std::max(otherWeight, 1 - otherWeight));
    return {otherWeight > 0.5 ? std::array{other, current} : std::array{current, other}, dominantWeight};
}

/// `capDirection` is 0 for a wall ring, and -1 or 1 for the rim of the base or tip cap.
void addRing(Mesh& mesh, const SplineRig& rig, const SegmentParameter& segment, int capDirection) {
    const auto [joint, fraction] = segment;
    const auto getRingRotation = [&](size_t index) {
        const ChainHeading& heading = rig.joints[index].heading;
        const Vector3d& incoming = rig.joints[index > 0 ? index - 1 : 0].heading.tangent;
        const Vector3d bisector = normalizeOrDefault(incoming + heading.tangent, heading.tangent);
        return computeShortestArc(heading.tangent, bisector, heading.up) * headingToRotation(heading, {});
    };
    const Quaterniond rotation = getRingRotation(joint).slerp(fraction, getRingRotation(joint + 1));
    const Vector3d center =
        rig.joints[joint].frame.position * (1 - fraction) + rig.joints[joint + 1].frame.position * fraction;
    const auto [joints, weight] = computeTubeWeights(segment, rig.joints.size());
    for (std::uint32_t side = 0; side < tubeSides; ++side) {
        const double angle = 2 * std::numbers::pi * (side - sidesPerStripe / 2.0) / tubeSides;
        const Vector3d outward = rotation * Vector3d(std::sin(angle), 0, std::cos(angle));
        const Vector3d normal = capDirection == 0 ? outward : rotation * Vector3d(0, capDirection, 0);
        mesh.positions.emplace_back((center + outward * (radiusRatio * rig.length)).cast<float>());
        mesh.normals.emplace_back(normal.cast<float>());
        mesh.skin.jointIndices.append_range(joints);
        mesh.skin.weights.insert(mesh.skin.weights.end(), {weight, 1 - weight});
    }
}

int getSideMaterial(std::uint32_t side) {
    const std::uint32_t stripe = side / sidesPerStripe;
    return stripe == 0 ? 2 : static_cast<int>(stripe % 2);
}

/// The vertices are the `wallRings` wall rings, followed by the two cap rims.
void addTubeFaces(Mesh& mesh, std::uint32_t wallRings, int material) {
    const auto first = static_cast<std::uint32_t>(mesh.indices.size());
    for (std::uint32_t side = 0; side < tubeSides; ++side) {
        for (std::uint32_t ring = 0; ring + 1 < wallRings && getSideMaterial(side) == material; ++ring) {
            const std::uint32_t a = ring * tubeSides + side;
            const std::uint32_t b = ring * tubeSides + (side + 1) % tubeSides;
            mesh.indices.insert(mesh.indices.end(), {a, b, b + tubeSides, a, b + tubeSides, a + tubeSides});
        }
    }
    const std::uint32_t base = wallRings * tubeSides;
    const std::uint32_t tip = base + tubeSides;
    for (std::uint32_t side = 1; side + 1 < tubeSides && material == 0; ++side) {
        mesh.indices.insert(mesh.indices.end(), {base, base + side + 1, base + side, tip, tip + side, tip + side + 1});
    }
    mesh.parts.push_back({first, static_cast<std::uint32_t>(mesh.indices.size()) - first, material});
}

Skeleton buildJointSkeleton(const SplineRig& rig) {
    Skeleton skeleton;
    SplineFrame parent;
    for (size_t index = 0; index < rig.joints.size(); ++index) {
        const SplineFrame& joint = rig.joints[index].frame;
        skeleton.add({rig.getJointName(index), skeleton.size() - 1}, joint.toLocalTransform(parent));
        parent = joint;
    }
    return skeleton;
}

}  // namespace

Model buildStripedTube(const SplineRig& rig) {
    Model model{.format = FileFormat::Spline, .skeleton = buildJointSkeleton(rig)};
    model.materials = {{"stripe_dark", {0.1F, 0.22F, 0.5F, 1}},
                       {"stripe_light", {0.55F, 0.57F, 0.6F, 1}},
                       {"stripe_up", {0.75F, 0.12F, 0.1F, 1}}};
    Mesh& mesh = model.meshes.emplace_back();
    mesh.name = "tube";
    mesh.skin.influencesPerVertex = 2;
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        mesh.skin.joints.push_back({bone, rig.joints[bone].frame.toRigidMatrix().inverse(Eigen::Isometry)});
    }
    const size_t count = rig.joints.size();
    const auto steps = static_cast<std::uint32_t>((count - 1) * ringsPerBone);
    for (std::uint32_t ring = 0; ring <= steps; ++ring) {
        addRing(mesh, rig, findUniformSegment(static_cast<double>(ring) / steps, count), 0);
    }
    addRing(mesh, rig, {0, 0}, -1);
    addRing(mesh, rig, {count - 2, 1}, 1);
    for (int material = 0; material < 3; ++material) {
        addTubeFaces(mesh, steps + 1, material);
    }
    return model;
}

}  // namespace rigtailor::spline
