#pragma once

#include "core/base/ReadContext.h"
#include "core/formats/mdl/MdlFile.h"

#include <memory>

namespace rigtailor::mdl {

struct MdlPoseParameter {
    std::string name;
    double min = 0;
    double max = 0;
    double period = 0;  ///< If positive, values wrap around.
};

/// One dimension of a sequence's grid of animations.
struct MdlBlendAxis {
    int poseParameter = -1;       ///< Index into the library's pose parameters, or -1.
    std::vector<double> keys{0};  ///< The parameter's value at each cell; ascending or descending.
};

/// A sequence that another one plays on top of itself: `addlayer` or `blendlayer`.
struct MdlAutoLayer {
    int sequence = 0;
    int poseParameter = -1;        ///< If not -1, `ramp` is over this parameter's value instead of the cycle.
    std::array<double, 4> ramp{};  ///< Start, peak, tail and end. If start equals end, the weight is constant.
    bool isSpline = false;
    bool isCrossfade = false;
    bool ignoresParentWeight = false;
    bool isLocal = false;  ///< Applied to its sequence's own pose, before that is blended.
};

/// A sequence with everything that is needed to play it. `animations` is in row-major order.
struct MdlPlayableSequence : MdlSequence {
    std::array<MdlBlendAxis, 2> axes;
    int weightList = 0;           ///< Index into the library's weight lists.
    int cyclePoseParameter = -1;  ///< If not -1, this parameter replaces the cycle.
    std::vector<MdlAutoLayer> layers;
    std::vector<MdlLock> locks;

    bool isLooping() const { return (flags & 0x01) != 0; }
    bool isRealTime() const { return (flags & 0x100) != 0; }
    bool blendsInModelSpace() const { return (flags & 0x4000) != 0; }
};

/// An `ikrule` of type `touch` or `release`. The other types need a world, and are not read.
struct MdlIkRule {
    int chain = 0;
    BoneIndex bone = noBone;          ///< The space of `targets`; `noBone` for model space.
    std::array<double, 4> ramp{};     ///< Start, peak, tail and end as cycles. Values above 1 wrap around.
    std::vector<Isometry3d> targets;  ///< One per frame from the start of `ramp`; empty for `release`.
};

struct MdlAnimationHeader {
    std::string name;
    double framesPerSecond = 30;
    int frameCount = 1;
};

struct MdlDecodedAnimation {
    studio::StudioClip clip;  ///< The stored values: deltas for a delta animation. Has at least one frame.
    std::vector<MdlIkRule> ikRules;
};

/// The skeleton and sequence tables of an MDL. Animations are decoded on demand.
struct MdlLibrary {
    struct Storage;

    fs::path path;
    MdlFile tables;  ///< Without meshes, animations and sequences.
    std::vector<MdlPoseParameter> poseParameters;
    std::vector<MdlPlayableSequence> sequences;
    std::vector<std::vector<double>> weightLists;  ///< Each has one weight per bone.
    std::vector<MdlAnimationHeader> animations;
    std::shared_ptr<Storage> storage;

    /// Decodes animation `index`, or returns it from a cache of bounded size. Thread-safe. Fails with
    /// "clip.unreadable".
    Result<std::shared_ptr<const MdlDecodedAnimation>> decodeAnimation(int index) const;
};

/// Reads the MDL at `path` and its ANI file, without meshes and without decoding an animation. A missing ANI file is
/// reported by `decodeAnimation`.
Result<MdlLibrary> readMdlLibrary(const fs::path& path, FileSource& files);

}  // namespace rigtailor::mdl
