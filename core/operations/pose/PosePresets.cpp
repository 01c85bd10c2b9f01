#include "core/operations/pose/PosePresets.h"

#include "core/base/Text.h"
#include "core/builtin/RifleClips.h"
#include "core/operations/pose/PoseLibrary.h"

namespace rigtailor::operations {
namespace {

using namespace pose;

/// Returns whether `rig` is so far from human scale that the defaults, which are in meters, must be scaled.
bool hasUnusualSize(const PoseRig& rig) {
    return rig.size < 0.4F || rig.size > 2;
}

Result<HandIkSettings> createRifleHands(const PoseRig& rig) {
    RT_TRY(const builtin::RifleGrip grip, builtin::computeRifleGrip(rig));
    HandIkSettings hands{.right = HandSettings{.sockets = {}}, .explicitKeys = {"left"}};
    HandSettings& right = *hands.right;
    if (grip.chestFromHand.translation.cwiseAbs().maxCoeff() <= maxAnchorOffset) {
        right.fallbackBone = humanoid::getRoleName(grip.chest);
        right.offset = roundVector(grip.chestFromHand.translation);
        right.rotation = roundVector(quaternionToEuler(grip.chestFromHand.rotation));
    } else {
        const BoneIndex chest = rig.map[grip.chest];
        const Affine3f hand =
            rig.modelFromRest[chest] * rig.getGripFrame(chest).boneFromAnchor * grip.chestFromHand.matrix();
        right.target = roundVector(hand.translation());
        right.rotation = roundVector(quaternionToEuler(extractRotation(hand)));
        right.rotationWeight = 1;
    }
    if (hasUnusualSize(rig)) {
        hands.left.pole = right.pole = roundVector(rig.size * right.pole);
    }
    return hands;
}

FootIkSettings addSlopedGround(const PoseRig& rig, FootIkSettings layer) {
    if (!layer.explicitKeys.contains("ground")) {
        layer.ground.normal = roundVector(WorkingPose(rig).computeHeading(noBone) * Vector3f(0.3F, 1, 0.1F));
    }
    if (hasUnusualSize(rig)) {
        layer.maxAdjust = std::min(std::round(4500 * rig.size) / 1e4F, 2.0F);
    }
    return layer;
}

MontageSettings createReloadMontage(const PoseRig& rig) {
    const std::vector<Clip>& clips = rig.model->clips;
    auto found = std::ranges::find_if(clips, [](auto& clip) { return toLowerCase(clip.name).contains("reload"); });
    return {.id = "reload",
            .clip = found == clips.end() ? std::string(builtInReloadClip) : toValidUtf8(found->name),
            .start = 0.5,
            .mask = MontageMask::Upper,
            .releasesHands = true,
            .notifies = {{builtin::magazineOutFraction, "mag_out"}, {builtin::magazineInFraction, "mag_in"}}};
}

}  // namespace

Result<ExplicitKeys> addPresetLayers(PosePreset preset, const PoseRig& rig, PoseSettings& settings) {
    if (preset == PosePreset::RifleHands) {
        RT_TRY(settings.handIk, createRifleHands(rig));
        settings.prop = AttachedPropSettings{.explicitKeys = {"model"}};
        return ExplicitKeys{"prop", "hand_ik"};
    }
    if (preset == PosePreset::FootIk) {
        settings.footIk = addSlopedGround(rig, settings.footIk.value_or(FootIkSettings()));
        return ExplicitKeys{"foot_ik"};
    }
    if (preset == PosePreset::ReloadMontage) {
        std::erase_if(settings.montages, [](const MontageSettings& montage) { return montage.id == "reload"; });
        settings.montages.push_back(createReloadMontage(rig));
        return ExplicitKeys{"montages"};
    }
    LookAtSettings& lookAt = settings.lookAt ? *settings.lookAt : settings.lookAt.emplace();
    if (preset == PosePreset::LongNeck) {
        lookAt.chain = {{"chest", 0.2F, {"share"}}, {"upperChest", 0.35F}, {"head", 0.45F}};
    } else {
        lookAt.target = "aim";
        lookAt.range = rig.size > 2 ? std::min(std::round(25 * rig.size), 500.0F) : lookAt.range;
    }
    return ExplicitKeys{"look_at"};
}

PoseSettings createPoseSampleSettings(const PoseRig& rig) {
    return {.montages = {createReloadMontage(rig)},
            .footIk = addSlopedGround(rig, {}),
            .lookAt = LookAtSettings{.target = Vector3f(-0.45F, 1.75F, 1)},
            .handIk = *createRifleHands(rig),
            .prop = AttachedPropSettings{.explicitKeys = {"model"}},
            .sockets = {{.name = "headTop", .model = "cap"}}};
}

}  // namespace rigtailor::operations
