#pragma once

#include "core/retarget/RetargetRig.h"

namespace rigtailor::retarget {

struct LimbSample {
    std::array<Vector3f, 3> joints;
    Vector3f tip;
    float bend = 0;   ///< Bend angle in radians; 0 is straight.
    float hinge = 0;  ///< Angle about the upper bone from the rest hinge axis to the current one, in radians.
};

struct SoleSample {
    Vector3f lowest;
    /// The slowest contact point's horizontal displacement by the next frame. The last frame repeats the previous one.
    Vector3f displacement = Vector3f::Zero();
};

/// One frame of a character, in body space (see BodyFrame) relative to its origin; y is the height above the floor.
struct BodySample {
    std::array<LimbSample, limbCount> limbs;
    std::array<Vector3f, 2> palmNormals;  ///< Zero for a hand without mapped fingers.
    std::array<SoleSample, 2> soles;
    std::array<Quaternionf, torsoRoles.size()> torsoRotations;  ///< Relative to the reference pose.
    std::array<float, floorTestRoles.size()> lowestHeights{};

    Vector3f getHipCenter() const { return (limbs[firstLeg].joints[0] + limbs[firstLeg + 1].joints[0]) / 2; }
};

using BodyTrace = std::vector<BodySample>;

/// Measures the frames of a clip, which must be added in order.
class BodyTracer {
public:
    BodyTracer(const RetargetRig& rig, size_t frameCount);

    /// `pose` is in model space.
    void addFrame(std::span<const Affine3f> pose);
    BodyTrace finish() && { return std::move(m_trace); }

private:
    LimbSample measureLimb(int limb, std::span<const Affine3f> pose) const;
    SoleSample measureSole(size_t side, std::span<const Affine3f> pose);
    Vector3f rotateByRole(humanoid::Role role, const Vector3f& restInBody, std::span<const Affine3f> pose) const;

    const RetargetRig& m_rig;
    Affine3f m_bodyFromModel;
    std::array<BoneIndex, torsoRoles.size()> m_torsoBones;
    std::array<std::vector<Vector3f>, 2> m_solePoints;  ///< Positions in the previous frame.
    BodyTrace m_trace;
};

Affine3f computeModelFromBody(const RetargetRig& rig);

/// Foot contact thresholds, in meters and meters per second, for a character of human size.
inline constexpr float contactHeight = 0.03F;
inline constexpr float contactSpeed = 0.15F;

}  // namespace rigtailor::retarget
