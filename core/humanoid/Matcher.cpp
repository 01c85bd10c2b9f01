#include "core/humanoid/Matcher.h"

#include "core/base/Text.h"
#include "core/humanoid/matching/Explanations.h"
#include "core/humanoid/matching/Fingers.h"
#include "core/humanoid/matching/Head.h"
#include "core/humanoid/matching/Posture.h"
#include "core/humanoid/matching/Sides.h"
#include "core/humanoid/matching/Torso.h"

namespace rigtailor::humanoid {
namespace {

/// Ordered from worst to best match.
enum class RigClass { NoBody, Animal, NamesOnly, Humanoid };

/// The matching result for one pose of a rig.
struct PoseMatch {
    RigClass rigClass = RigClass::NoBody;
    HumanoidMap map;
    SideSource sideSource = SideSource::Names;
};

/// Whether `map` has a torso: a head and a spine for a geometric match, or a named torso for a name match.
bool hasTorso(const RigFeatures& rig, const Body& body, const HumanoidMap& map) {
    const auto isNamed = [&](Role role) { return map.hasRole(role) && rig.isNamed(map[role], getBodyPart(role)); };
    const bool hasNamedTorso = std::ranges::any_of(std::array{Role::Hips, Role::Spine, Role::Head}, isNamed);
    const bool hasNamedLimbs = body.arms.isNamed() || body.legs.isNamed();
    return (hasNamedTorso && hasNamedLimbs) || (body.torso && map.hasRole(Role::Head) && map.hasRole(Role::Spine));
}

/// Clears the later of two roles in `map` that share a bone or invert the hierarchy; matching steps are independent.
void clearConflicts(const RigFeatures& rig, HumanoidMap& map) {
    for (const Role role : getAllRoles()) {
        bool hasConflict = map.hasRole(role) && map.findRole(map[role]) != role;
        for (auto ancestor = map.findMappedParent(role); ancestor; ancestor = map.findMappedParent(*ancestor)) {
            hasConflict |= rig.isInSubtree(map[role], map[*ancestor]);
        }
        map[role] = hasConflict ? noBone : map[role];
    }
}

PoseMatch matchPose(const RigFeatures& rig) {
    const auto body = findBody(rig);
    if (!body) {
        return {};
    }
    PoseMatch result{body->torso ? RigClass::Humanoid : RigClass::NamesOnly};
    mapTorso(rig, *body, result.map);
    if (!hasTorso(rig, *body, result.map)) {
        return {};
    }
    if (hasAnimalPosture(rig, *body, result.map)) {
        return {RigClass::Animal};
    }
    result.sideSource = mapLimbs(rig, *body, result.map);
    const auto frame = findBodyFrame(rig.skeleton(), rig.joints(), result.map);
    mapFace(rig, frame, result.map);
    for (const Side side : bothSides) {
        mapFingers(rig, side, frame, result.map);
    }
    clearConflicts(rig, result.map);
    return result;
}

bool isSamePose(const Pose& a, const Pose& b) {
    return std::ranges::equal(a, b, [](const Transform& one, const Transform& other) {
        return one.translation == other.translation && one.rotation.coeffs() == other.rotation.coeffs();
    });
}

/// Matches other poses of `model` too, because an animation file's bind pose may be degenerate. A rig classified as an
/// animal is retried only if it has no mesh (its bind pose may be a crawl frame): a clip may pose an animal upright.
PoseMatch matchBestPose(const Model& model, const RigFeatures& bindRig) {
    PoseMatch best = matchPose(bindRig);
    if (best.rigClass == RigClass::Humanoid || (best.rigClass == RigClass::Animal && !model.meshes.empty())) {
        return best;
    }
    for (const Pose& pose : getCandidatePoses(model)) {
        if (best.rigClass != RigClass::Humanoid && !isSamePose(pose, model.skeleton.bindPose)) {
            const PoseMatch result = matchPose(RigFeatures(model, pose));
            const bool isAnimalDetected = result.rigClass == RigClass::Animal && best.rigClass == RigClass::NoBody;
            best = result.rigClass == RigClass::Humanoid || isAnimalDetected ? result : best;
        }
    }
    return best;
}

HumanoidMap getDeclaredMap(const Model& model) {
    HumanoidMap map;
    for (const auto& [name, bone] : model.declaredRoles) {
        if (const auto role = parseRole(name); role && bone >= 0 && bone < model.skeleton.size()) {
            map[*role] = bone;
        }
    }
    return map;
}

void reportSides(const RigFeatures& rig, SideSource source, HumanoidMatch& match) {
    for (const Role role : {Role::LeftUpperArm, Role::LeftUpperLeg}) {
        if (match.map.hasRole(role) && rig[match.map[role]].name.side == Side::Right) {
            const std::string& name = rig.skeleton().bones[match.map[role]].name;
            match.diagnostics.push_back(
                makeWarning("map.names-swapped", {},
                            "'{}' is named as a right bone, but is on the character's left. The map "
                            "follows the geometry; swap the sides if the names are correct.",
                            name)
                    .attachBone(name));
            return;
        }
    }
    if (source == SideSource::Convention) {
        match.diagnostics.push_back(makeInfo("map.sides-assumed", {},
                                             "Neither names, feet nor knees show clearly which side is left. Swap "
                                             "the sides if the test pose raises the right arm."));
    }
}

void reportLowConfidence(HumanoidMatch& match) {
    std::vector<std::string> uncertainRoles;
    for (const Role role : getAllRoles()) {
        if (match.map.hasRole(role) && isRequired(role, MapProfile::Vrm) &&
            match.roles[role].selected.confidence < lowConfidenceThreshold) {
            uncertainRoles.push_back(formatRole(role));
        }
    }
    if (!uncertainRoles.empty()) {
        match.diagnostics.push_back(
            makeWarning("map.doubtful", {}, "The match has low confidence for the {}. Check the map in the test pose.",
                        formatList(uncertainRoles)));
    }
    if (match.isHumanoid && !match.frame) {
        match.diagnostics.push_back(
            makeInfo("map.names-only", {},
                     "No pose of this rig has a complete body, so the map uses only names and hierarchy."));
    }
}

std::string getFailureReason(const Model& model, RigClass rigClass) {
    if (rigClass == RigClass::Animal) {
        return "It stands like an animal, not upright on two legs.";
    }
    return model.skeleton.bones.empty() ? "It has no bones."
                                        : "Neither its shape nor its names show a torso with arms and legs.";
}

}  // namespace

HumanoidMatch matchHumanoid(const Model& model) {
    const RigFeatures rig(model, model.skeleton.bindPose);
    HumanoidMatch match{.map = getDeclaredMap(model)};
    match.isHumanoid = match.isDeclared = match.map.countMappedRoles() > 0;
    if (!match.isDeclared) {
        const PoseMatch result = matchBestPose(model, rig);
        match.map = result.map;
        match.isHumanoid = result.rigClass >= RigClass::NamesOnly;
        match.failureReason = match.isHumanoid ? "" : getFailureReason(model, result.rigClass);
        reportSides(rig, result.sideSource, match);
    }
    const JointPositions joints = computeJointPositions(model.skeleton, selectBodyPose(model, match.map));
    match.frame = findBodyFrame(model.skeleton, joints, match.map);
    explainRoles(rig, match);
    if (!match.isDeclared) {
        reportLowConfidence(match);
    }
    return match;
}

std::vector<std::string> getRejectionReasons(const Model& model, const HumanoidMap& map, Role role) {
    const RigFeatures rig(model, selectBodyPose(model, map));
    const auto frame = findBodyFrame(model.skeleton, rig.joints(), map);
    std::vector<std::string> reasons;
    reasons.reserve(rig.size());
    for (BoneIndex bone = 0; bone < rig.size(); ++bone) {
        reasons.push_back(getRejectionReason(rig, map, frame, role, bone));
    }
    return reasons;
}

}  // namespace rigtailor::humanoid
