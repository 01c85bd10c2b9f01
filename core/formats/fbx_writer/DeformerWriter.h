#pragma once

#include "core/formats/fbx_writer/ControlPoints.h"
#include "core/formats/fbx_writer/SceneEncoder.h"

namespace rigtailor::fbx::writer {

/// The bones that skins refer to. Each member has one element per bone.
struct SkinSkeleton {
    std::span<const ObjectId> boneIds;
    std::span<const Affine3f> modelFromBone;      ///< The bind pose.
    std::span<const Affine3f> modelFromArmature;  ///< That of the nearest ancestor that is not a LimbNode.
};

/// Writes the skin of `mesh`, whose vertices are in the space of its node.
void writeSkin(SceneEncoder& scene, const Mesh& mesh, const ControlPoints& points, std::string_view meshName,
               ObjectId geometryId, const Affine3f& modelFromMesh, const SkinSkeleton& skeleton,
               FeatureCounts& dropped);

/// Writes the morph targets of `mesh`, and returns the ID of each one's blend shape channel.
std::vector<ObjectId> writeBlendShapes(SceneEncoder& scene, const Mesh& mesh, const ControlPoints& points,
                                       std::string_view meshName, ObjectId geometryId);

}  // namespace rigtailor::fbx::writer
