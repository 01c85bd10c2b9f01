#pragma once

#include "core/formats/studio/StudioSkeleton.h"
#include "core/model/BoneWeight.h"
#include "core/model/Model.h"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace rigtailor::studio {

struct FlexDelta {
    std::uint32_t vertex = 0;
    Vector3f position = Vector3f::Zero();
    Vector3f normal = Vector3f::Zero();
};

/// A morph target stored as sparse vertex deltas.
struct StudioFlex {
    std::string name;
    std::vector<FlexDelta> deltas;
};

/// Welded triangles in model space, in the bind pose, with counterclockwise front faces.
struct StudioMesh {
    std::string name;
    std::vector<Vector3f> positions;
    std::vector<Vector3f> normals;
    std::vector<Vector2f> uvs;  ///< (0, 0) is the image's bottom left, as in SMD.
    /// Vertex v owns `influences` from `influenceStarts[v]` to `influenceStarts[v + 1]`: untruncated, one per bone.
    std::vector<std::uint32_t> influenceStarts{0};
    std::vector<BoneWeight> influences;
    std::vector<std::uint32_t> indices;
    std::vector<MeshPart> parts;
    /// Vertices whose weights are all zero in the file. As in studiomdl, their first bone gets a weight of 1.
    std::vector<std::uint32_t> unweightedVertices;
    std::vector<StudioFlex> flexes;

    std::span<const BoneWeight> getInfluences(size_t vertex) const {
        return {influences.begin() + influenceStarts[vertex], influences.begin() + influenceStarts[vertex + 1]};
    }
};

struct StudioClip {
    std::string name;
    double framesPerSecond = 30;
    std::vector<StudioPose> frames;
    bool isDelta = false;  ///< An additive clip. `frames` contains the bind pose plus the deltas.
};

struct StudioAttachment {
    std::string name;
    BoneIndex bone = noBone;
    Isometry3d boneFromAttachment = Isometry3d::Identity();
};

/// A `$jigglebone`, with studiomdl's defaults. Its tip lies on the bone's +Z axis.
struct StudioJiggleBone {
    BoneIndex bone = noBone;
    double length = 10;
    double tipMass = 0;         ///< Despite its name, a downward acceleration in units per second squared.
    double yawStiffness = 100;  ///< The acceleration per unit of displacement.
    double yawDamping = 0;      ///< The deceleration per unit of velocity.
    double pitchStiffness = 100;
    double pitchDamping = 0;
    std::optional<double> maxAngle;  ///< Radians.
    bool isFlexible = false;         ///< The tip swings, and springs restore it.
    bool isRigid = false;            ///< The tip swings freely.
    bool hasAxisConstraint = false;  ///< `yaw_constraint` or `pitch_constraint`.
    bool hasBaseMotion = false;      ///< `has_base_spring` or `is_boing`.
};

/// The contents of an SMD, DMX or MDL, or the compiled result of a QC.
struct StudioModel {
    StudioSkeleton bones;  ///< In the bind pose, which for an SMD is its first frame.
    std::vector<StudioMesh> meshes;
    std::vector<std::string> materials;
    std::vector<std::string> materialDirectories;  ///< `$cdmaterials`.
    std::vector<BodyGroup> bodyGroups;
    std::vector<StudioClip> clips;
    std::vector<StudioAttachment> attachments;
    std::vector<IkChain> ikChains;
    std::vector<StudioJiggleBone> jiggleBones;
    bool isYUp = false;  ///< The file declares Y as its up axis. Values are not converted.
};

/// Selects the parts of a file to read.
enum class StudioDetail {
    Skeleton,  ///< Only `bones`. An SMD is not read past its first frame.
    Full,
};

}  // namespace rigtailor::studio
