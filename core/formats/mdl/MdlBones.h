#pragma once

#include "core/formats/mdl/RecordReader.h"
#include "core/formats/studio/StudioSkeleton.h"

namespace rigtailor::mdl {

/// Per-bone parameters for decoding vertices and animations.
struct MdlBoneEncoding {
    Vector3d bindRadians;
    Vector3d positionScale;
    Vector3d radiansScale;
    Eigen::Affine3d boneFromMesh;
};

struct MdlBones {
    studio::StudioSkeleton skeleton;
    std::vector<MdlBoneEncoding> encodings;
};

/// Reads the bone table of `mdl`. A successful result has at least one bone.
Result<MdlBones> readMdlBones(RecordReader& mdl);

}  // namespace rigtailor::mdl
