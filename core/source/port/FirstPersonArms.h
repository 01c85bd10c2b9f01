#pragma once

#include "core/formats/vrd/HelperBone.h"
#include "core/source/port/MeshFiles.h"
#include "core/source/port/PortSkeleton.h"

namespace rigtailor::source {

struct FirstPersonArms {
    studio::StudioSkeleton bones;  ///< Rooted at Spine4.
    std::vector<vrd::HelperBone> helpers;
    std::vector<studio::StudioMesh> files;  ///< Empty if no triangle is weighted to an arm.
};

/// Cuts the arms, hands and sleeves from `meshes`, which are bound to `skeleton`, and fits them to the joint offsets of
/// `stockArms`, which bone merging imposes. The joints keep their bind rotations, so the mesh is only stretched.
FirstPersonArms buildFirstPersonArms(const PortSkeleton& skeleton, const MeshList& meshes,
                                     const studio::StudioSkeleton& stockArms);

}  // namespace rigtailor::source
