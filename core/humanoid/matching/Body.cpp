#include "core/humanoid/matching/Body.h"

#include "core/humanoid/matching/Head.h"

namespace rigtailor::humanoid {
namespace {

constexpr size_t maxBodyCandidates = 24;
constexpr float namesOnlyCost = 5;
constexpr float headlessCost = 4;
/// The maximum ratio of arm length to leg plus torso length (wrists below the knees). The human ratio is 0.4.
constexpr float maxArmRatio = 0.65F;

/// Returns the torso axis of `arms` and `legs`, and reorders `arms` so that `arms.first` is on `legs.first`'s side.
std::optional<TorsoAxis> findTorsoAxis(const RigFeatures& rig, LimbPair& arms, const LimbPair& legs) {
    if (!arms.isComplete() || !legs.isComplete()) {
        return std::nullopt;
    }
    const Vector3f acrossLegs = rig.getOffset(legs.second.upper, legs.first.upper);
    if (rig.getOffset(arms.second.upper, arms.first.upper).dot(acrossLegs) < 0) {
        std::swap(arms.first, arms.second);
    }
    const LimbRoots roots{rig.getPosition(arms.first.upper), rig.getPosition(legs.first.upper),
                          rig.getPosition(arms.second.upper), rig.getPosition(legs.second.upper)};
    const Vector3f up = roots.getTorsoVector().normalized();
    const auto isFoldedUp = [&](const Limb& leg) {
        return rig.getOffset(leg.upper, leg.getLastBone()).normalized().dot(up) > 0.8F;
    };
    if (!roots.isBilateral() || roots.getTorsoVector().norm() < 0.12F * legs.length() || isFoldedUp(legs.first) ||
        isFoldedUp(legs.second)) {
        return std::nullopt;
    }
    const Vector3f across = projectOntoPlane(acrossLegs + roots.arm - roots.otherArm, up).normalized();
    return TorsoAxis{(roots.leg + roots.otherLeg) / 2, up, across, roots.getTorsoVector().norm()};
}

float scorePosture(const RigFeatures& rig, const Body& body) {
    const TorsoAxis& torso = *body.torso;
    float score = 1.5F * std::max(0.0F, torso.up.y());
    for (const Limb* leg : {&body.legs.first, &body.legs.second}) {
        score -= 1.5F * rig.getOffset(leg->upper, leg->getLastBone()).normalized().dot(torso.up);
    }
    if (body.legs.length() > 0 && body.arms.length() > 0) {
        score -= computePenalty(computeLogRatio(torso.length, 0.6F * body.legs.length()), 0.4F);
        score -= computePenalty(computeLogRatio(body.arms.length(), 1.1F * torso.length), 0.4F);
    }
    if (body.arms.commonAncestor != noBone) {
        // Arms branch from the upper torso. Higher branches are hair or ears; lower ones are clothing or extra legs.
        const float height = torso.getHeight(rig.getPosition(body.arms.commonAncestor));
        score -= std::min(6.0F, 2 * computePenalty(std::max(0.0F, height - 1.15F), 0.1F));
        const bool isLegAncestor = rig.isInSubtree(body.arms.commonAncestor, body.legs.first.upper);
        score += height > 0.3F && height < 1.3F && !isLegAncestor ? 2.0F : 0;
    }
    return score;
}

bool isExtraLegPair(const RigFeatures& rig, const Body& body, const LimbPair& pair) {
    if (!pair.isComplete() || pair.first.end == noBone || body.isInLimb(rig, pair.first.upper) ||
        pair.length() < 0.7F * body.legs.length()) {
        return false;
    }
    const auto getMidpoint = [&](BoneIndex one, BoneIndex other) {
        return Vector3f((rig.getPosition(one) + rig.getPosition(other)) / 2);
    };
    const Vector3f footOffset = getMidpoint(pair.first.end, pair.second.getLastBone()) -
                                getMidpoint(body.legs.first.getLastBone(), body.legs.second.getLastBone());
    const Vector3f hipOffset = getMidpoint(pair.first.upper, pair.second.upper) - body.torso->base;
    const float length = body.legs.length();
    return std::abs(footOffset.y()) < 0.25F * length && std::abs(hipOffset.y()) < 0.4F * length &&
           projectOntoPlane(hipOffset, body.torso->up).norm() > 0.6F * length;
}

std::optional<Body> combineLimbPairs(const RigFeatures& rig, const LimbPair& arms, const LimbPair& legs) {
    for (const Limb* arm : {&arms.first, &arms.second}) {
        if (!areDisjoint(rig, *arm, legs.first) || !areDisjoint(rig, *arm, legs.second)) {
            return std::nullopt;
        }
    }
    Body body{arms, legs};
    body.torso = findTorsoAxis(rig, body.arms, body.legs);
    // Without a torso axis, every limb must match by name.
    const auto isUnnamed = [](const Limb* limb) { return limb->exists() && !limb->isNamed; };
    const auto limbs = body.limbs();
    if (!body.torso && (std::ranges::count_if(limbs, &Limb::exists) < 2 || std::ranges::any_of(limbs, isUnnamed))) {
        return std::nullopt;
    }
    body.score = arms.score + legs.score + (body.torso ? scorePosture(rig, body) : -namesOnlyCost);
    return body;
}

/// Replaces overlong, unnamed, fingerless arms of `body`, which may include props, with higher-scoring subchains.
void excludeHandProps(const RigFeatures& rig, Body& body) {
    const LimbPair full = body.arms;
    if (!body.torso || full.isNamed()) {
        return;
    }
    const float maxLength = maxArmRatio * (body.legs.length() + body.torso->length);
    const auto hasBranches = [&](const Limb& arm) { return rig[arm.getLastBone()].children.size() > 1; };
    if (full.length() <= maxLength || hasBranches(full.first) || hasBranches(full.second)) {
        return;
    }
    const auto isOnSameChain = [&](const Limb& arm) {
        return rig.isInSubtree(arm.end, full.first.getLastBone()) ||
               rig.isInSubtree(arm.end, full.second.getLastBone());
    };
    float bestScore = full.score + body.legs.score + scorePosture(rig, body);
    for (const LimbPair& arms : findLimbPairs(rig, LimbKind::Arm, maxLength)) {
        const bool isSection = isOnSameChain(arms.first) && isOnSameChain(arms.second);
        const auto shorter = isSection ? combineLimbPairs(rig, arms, body.legs) : std::nullopt;
        if (shorter && shorter->torso && shorter->score > bestScore) {
            bestScore = shorter->score;
            body.arms = shorter->arms;
            body.torso = shorter->torso;
        }
    }
}

}  // namespace

bool Body::isInLimb(const RigFeatures& rig, BoneIndex bone) const {
    return std::ranges::any_of(limbs(), [&](const Limb* limb) {
        return std::ranges::any_of(limb->bones(), [&](BoneIndex joint) { return rig.isInSubtree(joint, bone); });
    });
}

std::optional<Body> findBody(const RigFeatures& rig) {
    const std::vector<LimbPair> legPairs = findLimbPairs(rig, LimbKind::Leg);
    std::vector<Body> bodies;  // Best first.
    for (const LimbPair& arms : findLimbPairs(rig, LimbKind::Arm)) {
        for (const LimbPair& legs : legPairs) {
            if (const auto body = combineLimbPairs(rig, arms, legs)) {
                bodies.insert(std::ranges::upper_bound(bodies, body->score, std::greater{}, &Body::score), *body);
                bodies.resize(std::min(bodies.size(), maxBodyCandidates));
            }
        }
    }
    for (Body& body : bodies) {
        const BestBone head = findHead(rig, body);
        body.head = head.bone;
        body.score += head.bone == noBone ? -headlessCost : head.score;
    }
    const auto best = std::ranges::max_element(bodies, {}, &Body::score);
    if (best == bodies.end()) {
        return std::nullopt;
    }
    excludeHandProps(rig, *best);
    const auto isExtra = [&](const LimbPair& pair) { return isExtraLegPair(rig, *best, pair); };
    best->hasExtraLegs = best->torso && std::ranges::any_of(legPairs, isExtra);
    return *best;
}

}  // namespace rigtailor::humanoid
