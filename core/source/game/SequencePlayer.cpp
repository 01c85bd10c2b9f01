#include "core/source/game/SequencePlayer.h"

#include "core/base/Limits.h"
#include "core/base/Text.h"
#include "core/math/SmoothStep.h"
#include "core/source/game/GameAssembly.h"
#include "core/source/game/PoseBlending.h"
#include "core/source/trick/ExistingTricks.h"

#include <cmath>

namespace rigtailor::source {

/// An IK rule evaluated at one time, on the model's bones.
struct ActiveIkRule {
    int chain = 0;
    double weight = 0;
    BoneIndex bone = noBone;
    std::optional<Isometry3d> target;  ///< `std::nullopt` releases the chain.
};

namespace {

/// Bounds the work for layers that include each other.
constexpr Limit layerLimit{"layers in one pose", 256};

/// Ramps exclude their end, so the last frame is evaluated just before it.
constexpr double lastCycle = 1 - 1e-9;

double computeLayerWeight(const mdl::MdlAutoLayer& layer, double position, double parentWeight) {
    if (position < layer.ramp[0] || position >= layer.ramp[3]) {
        return 0;
    }
    const double linear = mdl::evaluateRamp(layer.ramp, position);
    const double weight = layer.isSpline ? smoothStep(linear) : linear;
    if (layer.isCrossfade && position > layer.ramp[2]) {
        return weight * parentWeight / std::max(1 - parentWeight + weight * parentWeight, 1e-9);
    }
    return layer.ignoresParentWeight ? weight : weight * parentWeight;
}

void addWeightedDelta(Isometry3d& transform, const Isometry3d& delta, double weight, bool isPost) {
    const Isometry3d scaled = blendTransforms(Isometry3d::Identity(), delta, weight);
    transform.translation() += scaled.translation();
    transform.linear() =
        isPost ? Matrix3d(transform.linear() * scaled.linear()) : Matrix3d(scaled.linear() * transform.linear());
}

bool isStaticDelta(const mdl::MdlLibrary& library, const mdl::MdlPlayableSequence& sequence) {
    if (!sequence.isDelta() || sequence.animations.size() != 1) {
        return false;
    }
    const auto animation = library.decodeAnimation(sequence.animations.front());
    return !animation || !isAnimated((*animation)->clip);
}

}  // namespace

/// Holds the state of one `SequencePlayer::computePose`.
class PoseAccumulator {
public:
    PoseAccumulator(const SequencePlayer& player, const GameRig& rig, const PoseParameters& values, double seconds)
        : m_player(player), m_set(player.set()), m_rig(rig), m_values(values), m_seconds(seconds) {}

    double computeRealTimeCycle(size_t sequence) const {
        const mdl::MdlAnimationHeader& timing = m_set.getTiming(sequence, m_values);
        return timing.frameCount < 2 ? 0 : std::fmod(m_seconds * timing.framesPerSecond / (timing.frameCount - 1), 1.0);
    }

    /// Blends `sequence` and its layers into `pose`. Its IK rules are recorded only if `recordsRules`.
    Status addSequence(studio::StudioPose& pose, size_t index, double cycle, double weight, bool recordsRules) {
        const mdl::MdlPlayableSequence& sequence = m_set.getSequence(index);
        RT_CHECK(checkLimit(layerLimit, ++m_layerCount, {getLibrary(index).path}));
        std::vector<std::pair<IkLock, ChainSnapshot>> locks;
        for (const mdl::MdlLock& lock : sequence.locks) {
            if (const GameChain* chain = findChain(lock.chain)) {
                locks.emplace_back(IkLock{*chain, {lock.positionWeight, lock.rotationWeight}},
                                   captureChain(m_rig.bones, pose, *chain));
            }
        }
        std::vector<ActiveIkRule> rules;
        RT_TRY(studio::StudioPose sampled, sampleBlend(index, resolveCycle(index, cycle), rules));
        RT_CHECK(addLayers(sampled, index, cycle, 1, true, recordsRules));
        blendIntoPose(pose, sampled, index, weight);
        for (ActiveIkRule& rule : std::span(rules).first(recordsRules ? rules.size() : 0)) {
            rule.weight *= weight;
            m_rules.push_back(rule);
        }
        RT_CHECK(addLayers(pose, index, cycle, weight, false, recordsRules));
        for (const auto& [lock, snapshot] : locks) {
            solveLock(m_rig.bones, pose, lock, snapshot);
        }
        return {};
    }

    /// Moves each chain to the blend of its rules' targets. Returns `SequencePose::gripError`.
    std::optional<double> solveIkRules(studio::StudioPose& pose) const {
        const std::vector<Isometry3d> modelFromBone = computeModelSpacePose(m_rig.bones, pose);
        std::map<int, std::pair<Isometry3d, double>> goals;
        for (const ActiveIkRule& rule : m_rules) {
            if (const GameChain* chain = findChain(rule.chain)) {
                const Isometry3d& current = modelFromBone[chain->joints[2]];
                auto& [goal, weight] = goals.try_emplace(rule.chain, current, 0.0).first->second;
                const Isometry3d space = rule.bone == noBone ? Isometry3d::Identity() : modelFromBone[rule.bone];
                goal = blendTransforms(goal, rule.target ? space * *rule.target : current, rule.weight);
                weight = std::lerp(weight, rule.target ? 1.0 : 0.0, rule.weight);
            }
        }
        std::optional<double> gripError;
        for (const auto& [index, entry] : goals) {
            const auto& [goal, weight] = entry;
            const GameChain& chain = *findChain(index);
            if (weight > 0) {
                ChainSnapshot snapshot = captureChain(m_rig.bones, pose, chain);
                snapshot.modelFromEnd = goal;
                solveLock(m_rig.bones, pose, {chain, {1, 0}}, snapshot);
            }
            if (weight > 0.99) {
                const Vector3d end = computeModelFromBone(m_rig.bones, pose, chain.joints[2]).translation();
                gripError = std::max(gripError.value_or(0), (end - goal.translation()).norm());
            }
        }
        return gripError;
    }

private:
    const mdl::MdlLibrary& getLibrary(size_t index) const { return m_set.libraries[m_set.entries[index].library]; }
    std::span<const BoneIndex> getModelBones(size_t index) const {
        return m_player.m_modelBones[m_set.entries[index].library];
    }

    const GameChain* findChain(int index) const {
        const auto& chains = m_player.m_chains;
        return index >= 0 && index < std::ssize(chains) && chains[index] ? &*chains[index] : nullptr;
    }

    double resolveCycle(size_t index, double cycle) const {
        const mdl::MdlPlayableSequence& sequence = m_set.getSequence(index);
        if (sequence.isRealTime()) {
            return computeRealTimeCycle(index);
        }
        if (const int local = sequence.cyclePoseParameter; local >= 0) {
            const mdl::MdlPoseParameter& range = getLibrary(index).poseParameters[local];
            cycle =
                (m_set.getLocalParameter(index, local, m_values) - range.min) / std::max(range.max - range.min, 1e-9);
        }
        return std::clamp(cycle, 0.0, lastCycle);
    }

    /// Adds the rules of one cell to `rules`. The cells of a blend have corresponding rules, which are interpolated.
    void blendRules(std::vector<ActiveIkRule>& rules, size_t index, const mdl::MdlDecodedAnimation& animation,
                    double cycle, double cellFraction) const {
        for (const auto& [position, rule] : std::views::enumerate(animation.ikRules)) {
            const double ruleCycle = rule.ramp[3] > 1 && cycle < rule.ramp[0] ? cycle + 1 : cycle;
            ActiveIkRule active{rule.chain, smoothStep(mdl::evaluateRamp(rule.ramp, ruleCycle))};
            if (!rule.targets.empty()) {
                const double frame =
                    std::clamp((ruleCycle - rule.ramp[0]) * static_cast<double>(animation.clip.frames.size() - 1), 0.0,
                               static_cast<double>(rule.targets.size() - 1));
                const auto first = static_cast<size_t>(frame);
                active.target =
                    blendTransforms(rule.targets[first], rule.targets[std::min(first + 1, rule.targets.size() - 1)],
                                    frame - std::floor(frame));
                active.bone = rule.bone == noBone ? noBone : getModelBones(index)[rule.bone];
                active.weight = rule.bone != noBone && active.bone == noBone ? 0 : active.weight;
            }
            if (position == std::ssize(rules)) {
                rules.push_back(active);
            } else if (ActiveIkRule& blended = rules[position];
                       blended.chain == active.chain && blended.bone == active.bone) {
                blended.weight = std::lerp(blended.weight, active.weight, cellFraction);
                if (blended.target && active.target) {
                    blended.target = blendTransforms(*blended.target, *active.target, cellFraction);
                }
            }
        }
    }

    /// Returns the blend of the sequence's cells on the model's bones. Bones that its library lacks keep the bind pose.
    Result<studio::StudioPose> sampleBlend(size_t index, double cycle, std::vector<ActiveIkRule>& rules) const {
        studio::StudioPose pose = getBindPose(m_rig.bones);
        double totalWeight = 0;
        for (const BlendCell& cell : m_set.computeBlend(index, m_values)) {
            RT_TRY(const auto animation, getLibrary(index).decodeAnimation(cell.animation));
            const std::vector<studio::StudioPose>& frames = animation->clip.frames;
            const studio::StudioPose sampled = samplePose(frames, cycle * static_cast<double>(frames.size() - 1));
            totalWeight += cell.weight;
            for (const auto& [bone, transform] : std::views::zip(getModelBones(index), sampled)) {
                if (bone != noBone) {
                    pose[bone] = blendTransforms(pose[bone], transform, cell.weight / totalWeight);
                }
            }
            blendRules(rules, index, *animation, cycle, cell.weight / totalWeight);
        }
        return pose;
    }

    void blendIntoPose(studio::StudioPose& pose, const studio::StudioPose& sampled, size_t index, double weight) const {
        const mdl::MdlPlayableSequence& sequence = m_set.getSequence(index);
        const bool isInModelSpace = sequence.blendsInModelSpace() && !sequence.isDelta();
        const auto before = isInModelSpace ? computeModelSpacePose(m_rig.bones, pose) : studio::StudioPose();
        const auto after = isInModelSpace ? computeModelSpacePose(m_rig.bones, sampled) : studio::StudioPose();
        for (const auto& [bone, boneWeight] :
             std::views::zip(getModelBones(index), getLibrary(index).weightLists[sequence.weightList])) {
            if (bone == noBone || boneWeight == 0) {
                continue;
            }
            if (sequence.isDelta()) {
                addWeightedDelta(pose[bone], sampled[bone], weight * boneWeight, sequence.isPost());
                continue;
            }
            pose[bone] = blendTransforms(pose[bone], sampled[bone], weight * boneWeight);
            if (isInModelSpace) {
                const Isometry3d modelFromParent = computeModelFromBone(m_rig.bones, pose, m_rig.bones[bone].parent);
                pose[bone].linear() = modelFromParent.linear().transpose() *
                                      blendTransforms(before[bone], after[bone], weight * boneWeight).linear();
            }
        }
    }

    Status addLayers(studio::StudioPose& pose, size_t index, double cycle, double weight, bool isLocal,
                     bool recordsRules) {
        for (const mdl::MdlAutoLayer& layer : m_set.getSequence(index).layers) {
            const auto target = m_set.findSequence(getLibrary(index).sequences[layer.sequence].name);
            if (layer.isLocal != isLocal || !target) {
                continue;
            }
            double layerCycle = cycle;
            double layerWeight = weight;
            if (const double length = layer.ramp[3] - layer.ramp[0]; length != 0 && layer.poseParameter >= 0) {
                layerWeight =
                    computeLayerWeight(layer, m_set.getLocalParameter(index, layer.poseParameter, m_values), weight);
            } else if (length != 0) {
                layerWeight = computeLayerWeight(layer, cycle, weight);
                layerCycle = (cycle - layer.ramp[0]) / length;
            }
            if (layerWeight > 0) {
                RT_CHECK(addSequence(pose, *target, layerCycle, std::min(layerWeight, 1.0), recordsRules));
            }
        }
        return {};
    }

    const SequencePlayer& m_player;
    const SequenceSet& m_set;
    const GameRig& m_rig;
    const PoseParameters& m_values;
    double m_seconds;
    size_t m_layerCount = 0;
    std::vector<ActiveIkRule> m_rules;
};

SequencePlayer::SequencePlayer(std::shared_ptr<const SequenceSet> set, const studio::StudioSkeleton& bones,
                               std::vector<std::optional<GameChain>> chains)
    : m_set(std::move(set)), m_chains(std::move(chains)) {
    for (const mdl::MdlLibrary& library : m_set->libraries) {
        m_modelBones.push_back(matchBonesByName(library.tables.model.bones, bones));
    }
    for (size_t index = 0; index < m_set->entries.size(); ++index) {
        const mdl::MdlPlayableSequence& sequence = m_set->getSequence(index);
        const bool isOwn = m_set->hasOwnLibrary && m_set->entries[index].library == 0;
        if (sequence.isAutoplay() && !(isOwn && isStaticDelta(m_set->libraries.front(), sequence))) {
            m_autoplaySequences.push_back(index);
        }
    }
}

std::optional<size_t> SequencePlayer::findUnderlyingSequence(size_t sequence) const {
    const mdl::MdlPlayableSequence& played = m_set->getSequence(sequence);
    const mdl::MdlLibrary& library = m_set->libraries[m_set->entries[sequence].library];
    if (!played.isDelta() && library.weightLists[played.weightList].front() == 1) {
        return std::nullopt;
    }
    const std::optional<size_t> armed = m_set->findStandingSequence(getActivityHoldType(played.activity));
    return armed ? armed : m_set->findActivity(standingActivities);
}

Result<SequencePose> SequencePlayer::computePose(const GameRig& rig, size_t sequence, double frame,
                                                 const PoseParameters& values, double startSeconds) const {
    const mdl::MdlAnimationHeader& timing = m_set->getTiming(sequence, values);
    PoseAccumulator accumulator(*this, rig, values, startSeconds + frame / timing.framesPerSecond);
    SequencePose result{getBindPose(rig.bones)};
    if (const std::optional<size_t> underlying = findUnderlyingSequence(sequence)) {
        RT_CHECK(
            accumulator.addSequence(result.pose, *underlying, accumulator.computeRealTimeCycle(*underlying), 1, true));
    }
    const double cycle = std::min(frame / std::max(timing.frameCount - 1, 1), lastCycle);
    RT_CHECK(accumulator.addSequence(result.pose, sequence, cycle, 1, true));
    Status status;
    applyAutoplay(result.pose, rig, [&] {
        for (const size_t index : m_autoplaySequences) {
            status =
                status ? accumulator.addSequence(result.pose, index, accumulator.computeRealTimeCycle(index), 1, false)
                       : status;
        }
    });
    RT_CHECK(status);
    result.gripError = accumulator.solveIkRules(result.pose);
    poseHelpers(result.pose, rig.helpers);
    return result;
}

std::vector<std::optional<GameChain>> mapLibraryChains(const mdl::MdlLibrary& library,
                                                       const studio::StudioSkeleton& bones) {
    const mdl::MdlFile& tables = library.tables;
    std::vector<std::optional<GameChain>> chains;
    for (const auto& [chain, knee] : std::views::zip(tables.model.ikChains, tables.kneeDirections)) {
        const auto end =
            chain.joints.size() == 3 ? studio::findBone(bones, tables.model.bones[chain.joints[2]].name) : std::nullopt;
        chains.push_back(findChainByEndBone(bones, end.value_or(noBone), knee));
    }
    return chains;
}

}  // namespace rigtailor::source
