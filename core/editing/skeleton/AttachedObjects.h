#pragma once

#include "core/editing/skeleton/TransformMapping.h"
#include "core/model/Model.h"

namespace rigtailor::editing {

/// The new bone of the objects that are attached to a bone.
struct BoneRedirect {
    BoneIndex bone = noBone;  ///< `noBone` for model space.
    Affine3d newFromOldBone = Affine3d::Identity();
};

/// Converts skins, attachments, scene objects, colliders and spring parameters by `redirects`, which has one entry per
/// bone. Spring joints keep their bones. An attachment or a scene object that keeps its bone also keeps its scale.
void redirectAttachedObjects(Model& model, std::span<const BoneRedirect> redirects);

/// Converts the radius and the tip of `joint`.
void convertSpringJoint(SpringJoint& joint, const Affine3d& newFromOldBone);

/// Returns `transform` in the space that `newFromOld` converts to, with its own scale.
Transform convertPlacement(const Affine3d& newFromOld, const Transform& transform);

/// Stores the vertices of rigid meshes in model space in the bind pose, as readers do. No pose changes.
void moveRigidMeshesIntoModelSpace(Model& model);

/// Returns whether each joint of `skin` has a weight from the file.
std::vector<bool> findWeightedJoints(const Skin& skin);

}  // namespace rigtailor::editing
