#include "ui/workspaces/pose/PoseGizmos.h"

#include "ui/session/QtText.h"
#include "ui/widgets/ThemeColors.h"

#include <QFontMetricsF>
#include <QGuiApplication>

namespace rigtailor::ui::workspaces {
namespace {

using namespace pose;

constexpr float chainWidthInPixels = 2.5F;

render::Polyline createLimbLine(WorkingPose& pose, const LimbChain& limb, size_t side) {
    std::vector points{pose.getPosition(limb.root), pose.getPosition(limb.middle), pose.getPosition(limb.tip)};
    return {std::move(points), getSideColor(side), chainWidthInPixels};
}

void addLookAtGizmos(PosedModel& model, render::DrawList& list) {
    PosePlayer& player = model.player();
    const LookLayer& look = *model.stack().look;
    const Vector3f head = player.pose().getPosition(look.head);
    const float radius = 0.4F * model.rig().size;
    render::Polyline chain{{}, getLookAtColor(), chainWidthInPixels};
    for (const ChainJoint& joint : look.chain) {
        chain.pointsInWorld.push_back(player.pose().getPosition(joint.bone));
        list.markers.push_back({chain.pointsInWorld.back(), getLookAtColor(), 2.5F});
    }
    chain.pointsInWorld.insert(chain.pointsInWorld.end(), {head, head + radius * player.look().gazeInModel});
    list.lines.push_back(std::move(chain));

    const auto addArc = [&](const Vector2f& from, const Vector2f& to, bool isFan) {
        constexpr int segmentCount = 24;
        render::Polyline line{{}, getLookAtColor(), 1, !isFan};
        for (int segment = 0; segment <= segmentCount; ++segment) {
            const Vector2f angles = from + (to - from) * static_cast<float>(segment) / segmentCount;
            line.pointsInWorld.emplace_back(
                head + player.modelFromBody() * yawPitchToQuaternion(angles.x(), angles.y()) * Vector3f(0, 0, radius));
        }
        if (isFan) {
            line.pointsInWorld.insert(line.pointsInWorld.end(), {head, Vector3f(line.pointsInWorld.front())});
        }
        list.lines.push_back(std::move(line));
    };
    const float yaw = toRadians(look.settings.maxYaw);
    const float pitch = toRadians(look.settings.maxPitch);
    const float falloffYaw = std::min(yaw + toRadians(look.settings.behindFalloff), std::numbers::pi_v<float>);
    addArc({-yaw, 0}, {yaw, 0}, true);
    addArc({0, -pitch}, {0, pitch}, true);
    addArc({yaw, 0}, {falloffYaw, 0}, false);
    addArc({-yaw, 0}, {-falloffYaw, 0}, false);
    if (const std::optional<Vector3f>& target = player.look().targetInModel;
        target && player.getLookTarget().kind != LookTarget::Kind::Camera) {
        list.lines.push_back({{head, *target}, getLookAtColor(), 1, true});
        list.markers.push_back({*target, getLookAtColor()});
    }
}

void addIkResidual(PosedModel& model, const LimbChain& limb, const LimbIkResult& result, render::DrawList& list) {
    if (result.positionError > 0.003F * model.rig().size) {
        const Vector3f tip = model.player().pose().getPosition(limb.tip);
        const QString text = QCoreApplication::translate("PoseGizmos", "%1 cm out of reach")
                                 .arg(formatQNumber(100 * result.positionError, model.rig().size < 0.1F ? 3 : 1));
        const QColor color = widgets::getThemeColors().error;
        list.lines.push_back({{tip, result.goalInModel}, color, 2});
        // Offset the label from the goal's handle, which is drawn on top of it.
        const qreal labelOffset = 18 + QFontMetricsF(QGuiApplication::font()).horizontalAdvance(text) / 2;
        list.labels.push_back({result.goalInModel, text, color, render::LabelStyle::Badge, labelOffset});
    }
}

}  // namespace

QColor getSideColor(size_t side) {
    return side == 0 ? QColor(0x4F, 0x9D, 0xF0) : QColor(0xF0, 0x96, 0x3C);
}

QColor getLookAtColor() {
    return widgets::getCurrentTheme() == widgets::Theme::Dark ? QColor(0xE8, 0xD4, 0x4D) : QColor(0xA0, 0x84, 0x00);
}

QColor getEnvironmentColor() {
    return widgets::getThemeColors().success;
}

void addPoseGizmos(PosedModel& model, render::DrawList& list) {
    const PoseStack& stack = model.stack();
    PosePlayer& player = model.player();
    for (size_t side = 0; stack.feet && side < 2; ++side) {
        list.lines.push_back(createLimbLine(player.pose(), stack.feet->legs[side], side));
        list.markers.push_back({player.feet().results[side].goalInModel, getSideColor(side)});
    }
    for (size_t index = 0; stack.hands && index < stack.hands->hands.size(); ++index) {
        const HandEffector& hand = stack.hands->hands[index];
        const Vector3f pole = player.hands().results[hand.side].modelFromPole * hand.settings.pole;
        list.lines.push_back(createLimbLine(player.pose(), hand.arm, hand.side));
        list.lines.push_back({{player.pose().getPosition(hand.arm.middle), pole}, getSideColor(hand.side), 1, true});
    }
    if (stack.look && (stack.settings.lookAt || player.look().targetInModel)) {
        addLookAtGizmos(model, list);
    }
}

void addIkResiduals(PosedModel& model, render::DrawList& list) {
    const PoseStack& stack = model.stack();
    for (size_t side = 0; stack.feet && side < 2; ++side) {
        addIkResidual(model, stack.feet->legs[side], model.player().feet().results[side], list);
    }
    for (size_t index = 0; stack.hands && index < stack.hands->hands.size(); ++index) {
        const HandEffector& hand = stack.hands->hands[index];
        if (model.player().hands().weights[hand.side] > 0.05F) {
            addIkResidual(model, hand.arm, model.player().hands().results[hand.side], list);
        }
    }
}

}  // namespace rigtailor::ui::workspaces
