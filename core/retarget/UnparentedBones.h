#pragma once

#include "core/retarget/RetargetRig.h"

namespace rigtailor::retarget {

/// Returns the deform bones without a mapped ancestor, such as a control rig's breast and pelvis bones, each with the
/// mapped bone nearest to its vertices. Without a driver they would stay in the rest pose and distort the mesh.
std::vector<DriverLink> findUnparentedDeformBones(const RetargetRig& rig, const RestSkin& skin);

}  // namespace rigtailor::retarget
