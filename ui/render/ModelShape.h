#pragma once

#include "core/humanoid/Role.h"
#include "core/model/Model.h"

namespace rigtailor::render {

struct BoneShape {
    /// If true, an octahedral segment connects the bone to each child. Otherwise the bone is drawn to `tailInBone`,
    /// with thin lines to its children.
    bool extendsToChildren = false;
    Vector3f tailInBone = Vector3f::Zero();        ///< Zero if the bone is drawn as a point.
    bool isHelper = false;                         ///< Not a joint, or its subtree has no skin weights.
    humanoid::Side side = humanoid::Side::Center;  ///< Parsed from the name, if a mirror bone exists.
};

/// Pose-independent drawing data for a model.
struct ModelShape {
    explicit ModelShape(const Model& model);

    std::vector<Affine3f> modelFromBindBone;
    std::vector<BoneShape> bones;
    /// Indexed [mesh][skin joint]: the mesh-space bounds of the vertices whose dominant influence is that joint. An
    /// unskinned mesh has one box.
    std::vector<std::vector<Eigen::AlignedBox3f>> jointBounds;
    float skeletonSize = 0;  ///< Diagonal of the joints' bind-pose bounding box.
};

}  // namespace rigtailor::render
