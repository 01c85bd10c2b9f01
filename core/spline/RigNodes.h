#pragma once

#include "core/spline/SplineSolver.h"

namespace rigtailor::spline {

/// A node of the rig's hierarchy: a skin joint, a control, a control's root, or an extra node between those two.
struct RigNode {
    std::string name;
    int parent = -1;  ///< The index of an earlier node, or -1.
    SplineFrame frame;
};

/// Returns the skin joints in order, then the controls' nodes. Only the frames depend on `solution`.
std::vector<RigNode> buildRigNodes(const SplineRig& rig, const SplineSolution& solution);

}  // namespace rigtailor::spline
