#pragma once

#include "core/formats/studio/DmxDocument.h"
#include "core/formats/studio/StudioModel.h"

#include <unordered_map>

namespace rigtailor::studio {

/// A mesh element with its transform and parent bone.
struct DmxShape {
    const DmxElement* mesh = nullptr;
    const DmxElement* vertexData = nullptr;
    Isometry3d modelFromShape = Isometry3d::Identity();
    BoneIndex bone = noBone;  ///< The bone that an unweighted mesh is attached to.
};

struct DmxSkeleton {
    StudioSkeleton bones;
    StudioPose savedPose;  ///< The base pose of animations. Differs from `bones` if the file has a bind state.
    std::unordered_map<const DmxElement*, BoneIndex> boneOfTransform;
    std::vector<BoneIndex> boneOfJoint;  ///< By mesh joint index; `noBone` for an unused joint.
    std::vector<DmxShape> shapes;
    std::vector<StudioAttachment> attachments;
    bool isYUp = false;
};

/// studiomdl creates a bone for every node, then culls unused bones. This omits only the nodes that contain just a mesh
/// driven by other bones.
Result<DmxSkeleton> readDmxSkeleton(const DmxDocument& document);

/// The skin of a `DmeVertexData`: `jointsPerPosition` joints and weights per position.
struct DmxSkin {
    explicit DmxSkin(const DmxElement& vertexData);

    bool isPresent() const { return jointsPerPosition > 0 && !joints.empty(); }

    double jointsPerPosition;
    std::span<const double> joints;
    std::span<const double> weights;
};

/// Returns `number` as an index, or `std::nullopt` if it is outside [0, `count`).
std::optional<size_t> toDmxIndex(double number, size_t count);

/// `numbers` is x, y, z, w. Returns `std::nullopt` if it is not a valid quaternion.
std::optional<Eigen::Quaterniond> toDmxRotation(std::span<const double> numbers);

}  // namespace rigtailor::studio
