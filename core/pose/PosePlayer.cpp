#include "core/pose/PosePlayer.h"

namespace rigtailor::pose {
namespace {

constexpr size_t maxMontageInstances = 8;
constexpr size_t eventCapacity = 64;

}  // namespace

PosePlayer::PosePlayer(std::shared_ptr<const PoseStack> stack)
    : m_stack(std::move(stack)), m_pose(*m_stack->rig), m_blendPose(m_pose), m_scratchPose(m_pose.local()),
      m_lookAtNode(m_stack->lookAtNode) {
    m_instances.reserve(maxMontageInstances);
    m_events.reserve(eventCapacity);
}

void PosePlayer::setStack(std::shared_ptr<const PoseStack> stack) {
    const double currentSeconds = m_seconds;
    std::optional<LookTarget> target = m_lookOverride;
    if (stack->rig == m_stack->rig) {
        m_onDemandRootMotion = stack->base->clip() == m_stack->base->clip() ? m_onDemandRootMotion : GroundTransform();
        m_stack = std::move(stack);
    } else {
        const LayerWeights savedWeights = weights;
        *this = PosePlayer(std::move(stack));
        weights = savedWeights;
    }
    overrideLook(std::move(target));
    seek(currentSeconds);
}

void PosePlayer::seek(double seconds) {
    std::vector<MontageInstance> onDemand = m_instances;
    std::erase_if(onDemand, [](const MontageInstance& instance) { return instance.scheduledStart().has_value(); });
    m_instances.clear();
    m_seconds = 0;
    m_nextMontage = 0;
    m_rootMotion = m_onDemandRootMotion;
    m_feet.elevation = 0;
    // Root motion under a fading montage is path-dependent, so the timeline is simulated from 0.
    const auto steps = static_cast<int>(std::clamp(std::ceil(seconds * 30), 0.0, 3000.0));
    for (int step = 0; step < steps; ++step) {
        advance(seconds / steps, 0);
    }
    m_seconds = seconds;
    if (!onDemand.empty() && !onDemand.back().isStopped()) {
        m_instances.clear();
    }
    m_instances.insert(m_instances.begin(), onDemand.begin(), onDemand.end());
}

std::span<const NotifyEvent> PosePlayer::advance(double timelineSeconds, double realSeconds) {
    m_events.clear();
    advanceClocks(0, realSeconds);
    if (timelineSeconds <= 0 && realSeconds > 0) {
        return m_events;  // A timeline paused at a montage's start must not interrupt an on-demand montage.
    }
    const double end = m_seconds + timelineSeconds;
    for (; m_nextMontage < m_stack->montages.size(); ++m_nextMontage) {
        const std::shared_ptr<const Montage>& montage = m_stack->montages[m_nextMontage];
        const std::optional<double>& start = montage->settings.start;
        if (start && *start > end + 1e-7) {
            break;
        }
        if (start) {
            advanceClocks(std::max(*start - m_seconds, 0.0), 0);
            play(montage, start);
        }
    }
    advanceClocks(std::max(end - m_seconds, 0.0), 0);
    return m_events;
}

double PosePlayer::computeBlendClipTime(double seconds) const {
    const bool isPhaseSynced = m_stack->settings.blend->syncsPhase && m_stack->base->duration() > 0;
    return isPhaseSynced ? seconds * m_stack->blended->duration() / m_stack->base->duration() : seconds;
}

void PosePlayer::advanceClocks(double timelineSeconds, double realSeconds) {
    const double end = m_seconds + timelineSeconds;
    GroundTransform step = m_stack->base->computeDelta(m_seconds, end);
    if (m_stack->blended) {
        const float weight = m_stack->settings.blend->weight;
        const auto second = m_stack->blended->computeDelta(computeBlendClipTime(m_seconds), computeBlendClipTime(end));
        step = {step.position + weight * (second.position - step.position), std::lerp(step.yaw, second.yaw, weight)};
    }
    for (MontageInstance& instance : m_instances) {
        const bool isOnDemand = !instance.scheduledStart();
        if (isOnDemand && instance.montage().drivesRoot) {
            step = step.scaleBy(timelineSeconds > 0 ? 1 - instance.getWeight() : 1);
        }
        instance.advance(isOnDemand ? realSeconds : timelineSeconds, step);
        while (std::optional<FiredNotify> fired = instance.takeNotify()) {
            const double time = instance.scheduledStart().value_or(0) + fired->getMontageTime();
            m_events.push_back({*std::move(fired), time});
        }
    }
    std::erase_if(m_instances, std::mem_fn(&MontageInstance::isFinished));
    m_rootMotion = m_rootMotion * step;
    if (realSeconds > 0) {
        m_onDemandRootMotion = m_onDemandRootMotion * step;
    }
    m_seconds = end;
}

bool PosePlayer::play(std::shared_ptr<const Montage> montage, std::optional<double> scheduledStart) {
    if (const auto* active = findActiveMontage(); active != nullptr && !active->montage().settings.isInterruptible) {
        return false;
    }
    stop();
    if (m_instances.size() >= maxMontageInstances) {
        m_instances.erase(m_instances.begin());
    }
    m_instances.emplace_back(std::move(montage), scheduledStart);
    return true;
}

void PosePlayer::stop(std::optional<double> fadeSeconds) {
    if (findActiveMontage() != nullptr) {
        m_instances.back().stop(fadeSeconds.value_or(m_instances.back().montage().settings.blendOut));
        std::erase_if(m_instances, std::mem_fn(&MontageInstance::isFinished));
    }
}

const MontageInstance* PosePlayer::findActiveMontage() const {
    return m_instances.empty() || m_instances.back().isStopped() ? nullptr : &m_instances.back();
}

bool PosePlayer::hasMontageOnDemand() const {
    return std::ranges::any_of(m_instances, [](const MontageInstance& instance) { return !instance.scheduledStart(); });
}

void PosePlayer::overrideLook(std::optional<LookTarget> target) {
    m_lookAtNode =
        target && target->kind == LookTarget::Kind::Node ? m_stack->findNode(target->node) : m_stack->lookAtNode;
    m_lookOverride = std::move(target);
}

const LookTarget& PosePlayer::getLookTarget() const {
    static const LookTarget emptyTarget;
    return m_lookOverride ? *m_lookOverride : m_stack->look ? m_stack->look->target : emptyTarget;
}

std::optional<Vector3f> PosePlayer::findLookAtPosition(const LookAtInputs& lookInputs) {
    using enum LookTarget::Kind;
    const LookTarget& target = getLookTarget();
    if (target.kind == Camera || target.kind == OtherModel) {
        return target.kind == Camera ? lookInputs.cameraInModel : lookInputs.otherModelInModel;
    }
    if (target.kind == Aim && lookInputs.aimInModel) {
        const float distance = std::min(20 * m_stack->rig->size, 0.9F * m_stack->look->settings.range);
        return m_pose.getPosition(m_stack->look->head) + distance * lookInputs.aimInModel->normalized();
    }
    if (target.kind == Node && m_lookAtNode) {
        return m_pose.getAnchorTransform(*m_lookAtNode).translation();
    }
    return target.kind == Point ? std::optional(target.point) : std::nullopt;
}

void PosePlayer::blendClips() {
    Vector3f rootPosition = m_stack->base->sampleInPlace(m_seconds, m_pose);
    if (m_stack->feet && m_stack->base->clip() == nullptr) {
        m_pose.transformRoots(Quaternionf::Identity(), m_stack->rig->computeFloorOffset() * Vector3f::UnitY());
    }
    if (m_stack->blended) {
        const float weight = m_stack->settings.blend->weight;
        const Vector3f second = m_stack->blended->sampleInPlace(computeBlendClipTime(m_seconds), m_blendPose);
        rootPosition += weight * (second - rootPosition);
        m_pose.blendPose(m_blendPose.local(), weight);
    }
    for (const MontageInstance& instance : m_instances) {
        const Vector3f montagePosition = instance.montage().clip.sampleInPlace(instance.getClipTime(), m_blendPose);
        rootPosition += (instance.montage().drivesRoot ? instance.getWeight() : 0) * (montagePosition - rootPosition);
        m_pose.blendPose(m_blendPose.local(), instance.getWeight(), instance.montage().mask);
    }
    // Root motion may be keyed on any ancestor of its bone, so blending local transforms can leave a residual.
    const BoneIndex bone = m_stack->rootMotionBone;
    const Vector3f offset = rootPosition - (bone == noBone ? rootPosition : m_pose.getPosition(bone));
    const GroundTransform transform = m_rootMotion * GroundTransform{projectOntoPlane(offset, Vector3f::UnitY())};
    m_pose.transformRoots(transform.getRotation(), transform.position);
}

void PosePlayer::solve(float realSeconds, const LookAtInputs& lookInputs) {
    const PoseStack& stack = *m_stack;
    blendClips();
    m_modelFromBody = m_pose.computeHeading(stack.rig->map[humanoid::Role::Hips]);
    if (stack.torso) {
        stack.torso->apply(m_pose, m_modelFromBody);
    }
    if (stack.feet) {
        const Vector3f pelvis = m_pose.getPosition(stack.feet->pelvis);
        const Vector3f rootTranslation = pelvis - (m_rootMotion.getInverse() * GroundTransform{pelvis}).position;
        stack.feet->apply(m_pose, rootTranslation, weights.feet, realSeconds, m_feet);
    } else {
        m_feet = {};
    }
    if (stack.look) {
        stack.look->apply(m_pose, m_modelFromBody, stack.torso ? stack.torso->twist : 0, findLookAtPosition(lookInputs),
                          weights.look, realSeconds, m_look);
    }
    if (stack.hands) {
        const bool isReleased = findActiveMontage() != nullptr && findActiveMontage()->montage().settings.releasesHands;
        stack.hands->apply(m_pose, m_scratchPose, weights.hands, isReleased, realSeconds, m_hands);
    } else {
        m_hands = {};
    }
}

Affine3f PosePlayer::getPropTransform() {
    return m_stack->hands ? m_hands.modelFromProp : m_pose.getAnchorTransform(m_stack->attachedProp->anchor);
}

}  // namespace rigtailor::pose
