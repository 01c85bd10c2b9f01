#include "ui/workspaces/spline/ControlEdits.h"

namespace rigtailor::ui::workspaces {

using namespace spline;

QString formatHandleId(const ControlId& control) {
    return getControlKey(control.kind) + QString::number(control.index);
}

std::optional<ControlId> parseHandleId(const QString& id) {
    for (const ControlKind kind : controlKinds) {
        if (const QString prefix = getControlKey(kind); id.startsWith(prefix)) {
            return ControlId{kind, id.mid(prefix.size()).toUInt()};
        }
    }
    return std::nullopt;
}

QString formatControlTitle(const ControlId& control) {
    const std::array titles{SplineEditor::tr("FK %1"), SplineEditor::tr("IK %1"), SplineEditor::tr("Tweaker %1")};
    return titles[static_cast<size_t>(control.kind)].arg(control.index);
}

QString getControlHint(const SplineRig& rig, const ControlId& control) {
    const SplineOptions& options = rig.options;
    const bool easesOut = options.easing == FkEasing::Out || options.easing == FkEasing::InOut;
    if (control == ControlId{ControlKind::Fk, rig.fk.size() - 1} && !easesOut) {
        return SplineEditor::tr("Rotating this control only twists the end. To bend it, rotate the last IK control, or "
                                "set FK easing to out.");
    }
    const auto isNearJoint = [&](const RestFkControl& bone) {
        const auto [joint, fraction] = findSegment(rig.jointArcFractions, bone.arcFraction);
        return std::abs(static_cast<double>(joint) + fraction - static_cast<double>(control.index)) < 0.99;
    };
    if (control.kind == ControlKind::Tweak && options.tweakers == Tweakers::Unchained && !rig.chain.bones.empty() &&
        std::ranges::none_of(rig.fk, isNearJoint)) {
        return SplineEditor::tr("No bone of the model lies at this joint. Use the tweaker beside it, or chain them.");
    }
    return {};
}

SparsePose createControlChange(const ControlId& control, const ControlPose& pose, const ExplicitKeys& channels) {
    SparsePose change;
    change.controls[control.kind] = {{static_cast<int>(control.index), pose, channels}};
    return change;
}

ControlPose applyDrag(ControlPose start, const render::HandleDrag& drag, const AxisOrder& order) {
    start.offsetInModel += drag.translationInWorld.cast<double>();
    start.scale = start.scale.cwiseProduct(drag.scaleInHandle.cast<double>());
    if (drag.kind == render::Gizmo::Rotate) {
        // Rotate in small steps, so that the Euler angles accumulate full revolutions.
        const Quaterniond before = eulerToQuaternion(start.degrees, order);
        const int steps = 1 + static_cast<int>(std::abs(drag.angleInRadians) * 4);
        for (int step = 1; step <= steps; ++step) {
            const Eigen::AngleAxisd rotation(double{drag.angleInRadians} * step / steps, Vector3d::Unit(drag.axis));
            start.degrees = quaternionToEuler(before * rotation, order, start.degrees);
        }
    }
    for (const Schema& channel : ControlPose::getSchema().children) {
        for (double& number : *static_cast<Vector3d*>(channel.getMember(&start))) {
            number = std::clamp(std::round(number * 1e5) / 1e5 + 0.0, channel.minimum, channel.maximum);
        }
    }
    return start;
}

}  // namespace rigtailor::ui::workspaces
