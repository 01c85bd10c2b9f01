#pragma once

#include "core/formats/mdl/JiggleRule.h"
#include "core/formats/studio/StudioModel.h"
#include "core/formats/vrd/HelperBone.h"

namespace rigtailor::mdl {

struct MdlAnimation {
    std::string name;  ///< Without the '@' that marks an animation declared by its sequence.
    bool isDelta = false;
    int clip = -1;  ///< Index into the model's clips, or -1 if decoding failed.
    /// The stored values by bone: deltas if `isDelta`, otherwise local transforms. Empty if decoding failed.
    studio::StudioPose firstFrame;
};

struct MdlSequence {
    std::string name;
    std::string activity;  ///< Such as "ACT_DIERAGDOLL"; often empty.
    std::uint32_t flags = 0;
    std::vector<int> animations;  ///< Several for a blend; empty for a forward declaration.

    bool isDelta() const { return (flags & 0x04) != 0; }
    bool isAutoplay() const { return (flags & 0x08) != 0; }
    /// True if the delta rotation is post-multiplied (`delta`), false if it is pre-multiplied (`predelta`).
    bool isPost() const { return (flags & 0x10) != 0; }
    bool isHidden() const { return (flags & 0x400) != 0; }
};

/// An IK lock declared by `$ikautoplaylock`.
struct MdlLock {
    int chain = 0;  ///< Index into the model's IK chains.
    double positionWeight = 0;
    double rotationWeight = 0;
};

struct MdlHitbox {
    std::string set;
    BoneIndex bone = noBone;
    int group = 0;
    Eigen::AlignedBox3d boxInBone;
};

struct MdlFile {
    int version = 0;
    std::string name;  ///< `$modelname`.
    /// Meshes are LOD 0 with the first skin. Clips are in game space: rotated 90 degrees about Z from the bind pose,
    /// and without the root motion that studiomdl extracted.
    studio::StudioModel model;
    std::vector<std::string> includedModels;  ///< `$includemodel`, in order: "models/f_anm.mdl".
    std::vector<MdlAnimation> animations;
    std::vector<MdlSequence> sequences;
    std::vector<Vector3d> kneeDirections;  ///< One per IK chain, in its first joint's space; may be zero.
    std::vector<MdlLock> autoplayLocks;
    std::vector<MdlHitbox> hitboxes;
    std::vector<vrd::HelperBone> helperBones;
    std::vector<JiggleRule> jiggleRules;  ///< Parallel to `model.jiggleBones`.
    bool hasBodyParts = true;  ///< False for an animation library. It does not depend on the VVD being present.
    std::vector<BoneIndex> otherProceduralBones;  ///< Jiggle bones and aim-constraint bones.
};

}  // namespace rigtailor::mdl
