#include "ui/workspaces/pose/LayerDefaults.h"

namespace rigtailor::ui::workspaces {
namespace {

using namespace pose;

void applyLookAtDefaults(PosedModel& model, const std::optional<LookAtSettings>& before, LookAtSettings& layer) {
    const LookTarget target = LookTarget::fromSetting(layer.target);
    const bool wasPoint = before && LookTarget::fromSetting(before->target).kind == LookTarget::Kind::Point;
    if ((!before && !layer.target) || (!wasPoint && target.kind == LookTarget::Kind::Point && target.point.isZero(0))) {
        layer.target = computeDefaultLookAtPoint(model);
    }
}

void applyHandDefaults(PosedModel& model, humanoid::Role role, const std::optional<HandSettings>& before,
                       HandSettings& hand) {
    const bool isNewEmptyHand = !before && hand.explicitKeys.empty();
    const bool isNewZeroPoint = !(before && before->target) && hand.target && hand.target->isZero(0);
    if (model.rig().map.hasRole(role) && (isNewEmptyHand || isNewZeroPoint)) {
        hand.target = roundVector(model.player().pose().getPosition(model.rig().map[role]));
    }
}

GroundSettings removeReplacedGround(const GroundSettings& before, const GroundSettings& ground) {
    if (ground.normal != before.normal) {
        return {.point = ground.point, .normal = ground.normal};
    }
    if (ground.steps && !before.steps) {
        return {.point = ground.point, .steps = ground.steps};
    }
    return ground.mesh != before.mesh ? GroundSettings{.point = ground.point, .mesh = ground.mesh} : ground;
}

}  // namespace

Vector3f computeDefaultLookAtPoint(PosedModel& model) {
    const float size = model.rig().size;
    const std::optional<LookLayer>& look = model.stack().look;
    const Vector3f head = look ? model.player().pose().getPosition(look->head) : Vector3f(0, size, 0);
    return roundVector(head + model.player().modelFromBody() * Vector3f(-0.45F, 0.1F, 0.8F) * size);
}

PoseSettings applyLayerDefaults(PosedModel& model, PoseSettings edited) {
    const PoseSettings& before = model.storedSettings();
    if (edited.lookAt) {
        applyLookAtDefaults(model, before.lookAt, *edited.lookAt);
    }
    if (edited.handIk) {
        const HandIkSettings hands = before.handIk.value_or(HandIkSettings());
        applyHandDefaults(model, humanoid::Role::LeftHand, hands.left, edited.handIk->left);
        if (edited.handIk->right) {
            applyHandDefaults(model, humanoid::Role::RightHand, hands.right, *edited.handIk->right);
        }
    }
    if (edited.footIk && before.footIk) {
        edited.footIk->ground = removeReplacedGround(before.footIk->ground, edited.footIk->ground);
    }
    for (MontageSettings& montage : edited.montages) {
        if (montage.mask == MontageMask::Custom && montage.maskRoots.empty()) {
            montage.maskRoots = {"spine"};
        }
    }
    return edited;
}

}  // namespace rigtailor::ui::workspaces
