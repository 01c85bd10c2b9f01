#include "core/pose/Montage.h"

namespace rigtailor::pose {
namespace {

std::vector<std::string> getMaskRootNames(const PoseRig& rig, const MontageSettings& settings) {
    if (settings.mask == MontageMask::Upper) {
        return {"spine"};
    }
    if (settings.mask == MontageMask::Arms) {
        return {rig.map.hasRole(humanoid::Role::LeftShoulder) ? "leftShoulder" : "leftUpperArm",
                rig.map.hasRole(humanoid::Role::RightShoulder) ? "rightShoulder" : "rightUpperArm"};
    }
    return settings.mask == MontageMask::Custom ? settings.maskRoots : std::vector<std::string>();
}

}  // namespace

Result<std::shared_ptr<const Montage>> Montage::create(const PoseRig& rig, const MontageSettings& settings,
                                                       BoneIndex rootMotionBone, bool extractsYaw,
                                                       PoseSources& sources) {
    RT_TRY(std::shared_ptr<const PlayableClip> sourceClip, sources.loadClip(settings.clip));
    std::vector<BoneIndex> roots;
    for (const std::string& name : getMaskRootNames(rig, settings)) {
        RT_TRY(roots.emplace_back(), rig.requireBone(name, "montages.mask"));
    }
    Montage montage{settings, {rig, std::move(sourceClip), rootMotionBone, settings.hasRootMotion, extractsYaw}};
    montage.settings.id = settings.getId();
    std::ranges::stable_sort(montage.settings.notifies, {}, &Notify::normalizedTime);
    for (BoneIndex bone = 0; bone < rig.skeleton().size(); ++bone) {
        if (roots.empty() || std::ranges::any_of(roots, [&](BoneIndex root) { return rig.isDriverOf(root, bone); })) {
            montage.mask.push_back(bone);
            montage.drivesRoot = montage.drivesRoot || bone == rootMotionBone;
        }
    }
    return std::make_shared<const Montage>(std::move(montage));
}

double MontageInstance::computeClipTime(double elapsed) const {
    return std::min(elapsed * m_montage->settings.speed, m_montage->clip.duration());
}

float MontageInstance::computeWeight(double elapsed) const {
    const auto computeRamp = [](double seconds, double blend) {
        return static_cast<float>(seconds >= blend ? 1 : std::max(seconds, 0.0) / std::max(blend, 1e-9));
    };
    const MontageSettings& settings = m_montage->settings;
    const double remaining = getEndTime() - elapsed;
    return m_fadeOut ? m_fadeOut->weight * computeRamp(remaining, m_fadeOut->fade)
                     : std::min(computeRamp(elapsed, settings.blendIn), computeRamp(remaining, settings.blendOut));
}

void MontageInstance::stop(double fadeSeconds) {
    m_fadeOut = FadeOut{m_elapsed, fadeSeconds, getWeight()};
}

void MontageInstance::advance(double seconds, GroundTransform& rootMotion) {
    const double activeSeconds = std::min(seconds, getEndTime() - m_elapsed);
    if (activeSeconds > 0) {
        const float blendWeight = computeWeight(m_elapsed + activeSeconds / 2);
        const auto motion = m_montage->clip.computeDelta(getClipTime(), computeClipTime(m_elapsed + activeSeconds));
        const float rootWeight = m_montage->drivesRoot ? blendWeight * static_cast<float>(activeSeconds / seconds) : 0;
        rootMotion = rootMotion.scaleBy(1 - rootWeight) * motion.scaleBy(blendWeight);
    }
    m_elapsed += seconds;
}

std::optional<FiredNotify> MontageInstance::takeNotify() {
    const std::vector<Notify>& notifies = m_montage->settings.notifies;
    if (m_fadeOut || m_nextNotify == notifies.size() ||
        notifies[m_nextNotify].normalizedTime * m_montage->getDuration() > m_elapsed + 1e-6) {
        return std::nullopt;
    }
    return FiredNotify{m_montage, m_nextNotify++};
}

}  // namespace rigtailor::pose
