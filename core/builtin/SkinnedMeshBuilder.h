#pragma once

#include "core/model/Model.h"

#include <array>

namespace rigtailor::builtin {

enum class MannequinMaterial { Shell, Joint, Accent };
using enum MannequinMaterial;

/// A cross-section. `axisFraction` is 0 at the shape's start and 1 at its end; lengths are in the builder's unit.
struct LoftSection {
    float axisFraction = 0;
    float halfWidth = 0;
    float halfDepth = 0;
    float depthOffset = 0;  ///< The center's offset along the depth direction.
};

/// A shape's axis in model space, with its bones, material and profile.
struct LoftShape {
    Vector3f start;
    Vector3f end;
    Vector3f depthDirection;       ///< Approximate; it is orthogonalized against the axis.
    std::vector<BoneIndex> bones;  ///< Ordered from `start`. Weights blend around each joint.
    MannequinMaterial material = Shell;
    int sideCount = 20;    ///< Must be a multiple of 4.
    float squareness = 2;  ///< The superellipse exponent: 2 is an ellipse, higher is a rounded box.
};

/// Builds a skinned mesh from smooth, closed shapes on a posed skeleton.
class SkinnedMeshBuilder {
public:
    SkinnedMeshBuilder(const Skeleton& skeleton, const Pose& pose, float unit);

    /// `sections` is a control cage: its corners are smoothed and both ends are capped.
    void addLoft(const LoftShape& shape, std::vector<LoftSection> sections);
    void addEllipsoid(const LoftShape& shape, float halfWidth, float halfDepth);
    void addSphere(const Vector3f& center, float radius, BoneIndex bone, MannequinMaterial material = Joint);
    /// The hemispherical caps extend beyond `shape.start` and `shape.end`.
    void addCapsule(const LoftShape& shape, float startRadius, float endRadius);

    /// Appends the mesh and any missing materials to `model`.
    void appendToModel(std::string name, Model& model) &&;

private:
    /// Adds the surface of `shape`. The first and last of `sections` must have zero width and depth.
    void addSurface(const LoftShape& shape, const std::vector<LoftSection>& sections);
    void addVertex(const Vector3f& position, const LoftShape& shape, float axisFraction);

    std::vector<Affine3f> m_modelFromBone;
    float m_unit;
    Mesh m_mesh;
    std::vector<int> m_jointByBone;
    std::array<std::vector<std::uint32_t>, 3> m_indicesByMaterial;
};

}  // namespace rigtailor::builtin
