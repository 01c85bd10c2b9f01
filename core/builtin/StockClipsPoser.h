#pragma once

#include "core/source/game/GameRig.h"

namespace rigtailor::builtin {

/// Builds one pose of a ValveBiped skeleton in game space: X forward, Y left, Z up. Pose parents before their children.
/// Bones are identified by short name; missing bones are skipped.
class StockPoser {
public:
    explicit StockPoser(const studio::StudioSkeleton& skeleton);

    const studio::StudioPose& pose() const { return m_pose; }
    Vector3d getPosition(std::string_view bone) const;
    Vector3d getBindPosition(std::string_view bone) const;
    /// Returns the distance from `bone` to its parent's joint.
    double getLength(std::string_view bone) const;

    void translatePelvis(const Vector3d& offset);

    /// Rotates `bone` from its bind orientation by `degrees`: roll right, then pitch forward, then yaw left.
    void rotateBone(std::string_view bone, const Vector3d& degrees);

    /// Aligns the X axis of `bone` with `direction`, and its Y axis as closely as possible with `yAxis`.
    void aimBone(std::string_view bone, const Vector3d& direction, const Vector3d& yAxis);

    /// Rotates `bone` about its local Z axis.
    void curlBone(std::string_view bone, double degrees);

    /// `side` is "L_" or "R_". An unreachable `goal` is clamped to the limb's length.
    void solveLeg(const std::string& side, const Vector3d& goal, const Vector3d& kneeDirection);
    void solveArm(const std::string& side, const Vector3d& goal, const Vector3d& elbowDirection);

private:
    void setOrientation(std::string_view bone, const Matrix3d& modelFromBone);
    /// `ySign` is 1 if the Y axis of `bones` points to the outside of the bend.
    void solveLimb(const std::array<std::string, 3>& bones, const Vector3d& goal, const Vector3d& pole, double ySign);

    const studio::StudioSkeleton& m_skeleton;
    studio::StudioPose m_bind;
    studio::StudioPose m_pose;
};

}  // namespace rigtailor::builtin
