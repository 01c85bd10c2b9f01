#pragma once

#include "core/source/game/GameRig.h"
#include "core/source/game/SequenceSet.h"

namespace rigtailor::source {

struct SequencePose {
    studio::StudioPose pose;
    /// The largest distance that remains between a chain's end and the target of its IK rules, such as the left hand
    /// and the weapon's grip. `std::nullopt` if no rule has full weight.
    std::optional<double> gripError;
};

/// Plays the sequences of a set on one skeleton by the engine's rules: blends, weight lists, auto-layers, sequence
/// locks, autoplay sequences, and IK rules that do not depend on the world.
class SequencePlayer {
public:
    /// The libraries address `chains` by index. An element is `std::nullopt` for an invalid chain.
    SequencePlayer(std::shared_ptr<const SequenceSet> set, const studio::StudioSkeleton& bones,
                   std::vector<std::optional<GameChain>> chains);

    const SequenceSet& set() const { return *m_set; }

    /// Returns the pose of `rig`, which must have the constructor's bones, at the fractional `frame` of `sequence`. A
    /// gesture or delta is played over the standing sequence. Real-time layers are at `startSeconds` in frame 0. Fails
    /// if an animation cannot be decoded.
    Result<SequencePose> computePose(const GameRig& rig, size_t sequence, double frame, const PoseParameters& values,
                                     double startSeconds = 0) const;

private:
    friend class PoseAccumulator;

    std::optional<size_t> findUnderlyingSequence(size_t sequence) const;

    std::shared_ptr<const SequenceSet> m_set;
    std::vector<std::optional<GameChain>> m_chains;
    std::vector<std::vector<BoneIndex>>
        m_modelBones;                         ///< Per library and library bone; `noBone` if the model lacks it.
    std::vector<size_t> m_autoplaySequences;  ///< Without the model's tricks, which are part of its rig.
};

/// Returns the IK chains of `library` on `bones`, matched by the name of the end bone.
std::vector<std::optional<GameChain>> mapLibraryChains(const mdl::MdlLibrary& library,
                                                       const studio::StudioSkeleton& bones);

/// The activities of the standing sequence in Garry's Mod, Left 4 Dead 2, view models and NPCs.
inline constexpr std::string_view standingActivities = "ACT_HL2MP_IDLE ACT_IDLE_RIFLE ACT_VM_IDLE ACT_IDLE";

}  // namespace rigtailor::source
