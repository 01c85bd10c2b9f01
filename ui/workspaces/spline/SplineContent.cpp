#include "ui/workspaces/spline/SplineContent.h"

#include "core/spline/ChainDrive.h"
#include "ui/widgets/ThemeColors.h"
#include "ui/workspaces/spline/ControlEdits.h"

namespace rigtailor::ui::workspaces {
namespace {

using namespace render;
using namespace spline;

QColor getControlColor(ControlKind kind) {
    const std::array darkColors{0xff7ad9U, 0x2fe0d0U, 0xffe14dU};
    const std::array lightColors{0xd6249fU, 0x00968aU, 0xc09000U};
    const bool isDark = widgets::getCurrentTheme() == widgets::Theme::Dark;
    return QColor::fromRgb((isDark ? darkColors : lightColors)[static_cast<size_t>(kind)]);
}

Polyline createCurveLine(const BSpline& curve, ControlKind kind) {
    Polyline line{.color = getControlColor(kind), .widthInPixels = 2, .isDashed = kind == ControlKind::Fk};
    const int steps = std::max(48, 8 * curve.spanCount());
    for (int step = 0; step <= steps; ++step) {
        line.pointsInWorld.emplace_back(curve.evaluate(static_cast<double>(step) / steps).position.cast<float>());
    }
    return line;
}

/// Adds the FK and IK curves and their control polygons.
void addSplineCurves(DrawList& list, const SplineSolution& solution) {
    const auto addControlPolygon = [&](ControlKind kind, std::span<const Vector3d> points) {
        Polyline line{.color = getControlColor(kind), .widthInPixels = 1};
        line.color.setAlphaF(0.55F);
        for (const Vector3d& point : points) {
            line.pointsInWorld.emplace_back(point.cast<float>());
        }
        list.lines.push_back(std::move(line));
    };
    addControlPolygon(ControlKind::Fk, solution.fkCurve.points);
    for (size_t point = 0; point < solution.ikCurve.points.size(); point += 2) {
        addControlPolygon(ControlKind::Ik, std::span(solution.ikCurve.points).subspan(point, 2));
    }
    list.lines.push_back(createCurveLine(solution.ikCurve, ControlKind::Ik));
    list.lines.push_back(createCurveLine(solution.fkCurve, ControlKind::Fk));
}

/// Creates the handle of `control` at `frame`. Its size depends on the kind, because controls often coincide.
Handle createControlHandle(const ControlId& control, const SplineFrame& frame, Gizmo gizmo) {
    const auto kind = static_cast<size_t>(control.kind);
    Handle handle{.id = formatHandleId(control),
                  .worldFromHandle = frame.toRigidMatrix(),
                  .label = formatControlTitle(control),
                  .color = getControlColor(control.kind),
                  .shape = std::array{HandleShape::Ring, HandleShape::Square, HandleShape::Diamond}[kind],
                  .gizmo = gizmo,
                  .isSelected = gizmo != Gizmo::None,
                  .isFramed = true,
                  .radiusInPixels = std::array{12.0F, 6.0F, 4.0F}[kind]};
    if (gizmo == Gizmo::Move) {
        handle.worldFromHandle.linear().setIdentity();
    }
    return handle;
}

void addSplineControls(DrawList& list, const SplineSolution& solution, const SplineEditor& editor,
                       const SplineView& view) {
    const std::array names{SplineEditor::tr("FK"), SplineEditor::tr("IK"), SplineEditor::tr("Tweakers")};
    list.legend = Legend{SplineEditor::tr("Controls")};
    for (const ControlKind kind : controlKinds) {
        const std::vector<PosedControl>& controls = solution.controls[kind];
        for (size_t index = 0; index < controls.size(); ++index) {
            const bool isSelected = editor.selectedControl() == ControlId{kind, index};
            if (isSelected || view.showsKind[static_cast<size_t>(kind)]) {
                list.handles.push_back(
                    createControlHandle({kind, index}, controls[index].frame, isSelected ? view.gizmo : Gizmo::None));
            }
        }
        if (!controls.empty()) {
            list.legend->entries.push_back({getControlColor(kind), names[static_cast<size_t>(kind)]});
        }
    }
}

void addSplineJoints(ViewportContent& content, const SplinePreview& spline, const SplineSolution& solution,
                     bool showsTube) {
    ModelInstance tube{.model = spline.tube};
    tube.boneStyles.assign(solution.joints.size(), {.isHidden = true});
    for (const SplineFrame& joint : solution.joints) {
        tube.modelFromBone.push_back(joint.toMatrix());
        content.drawList.markers.push_back({joint.position.cast<float>(), Qt::white, 2.5F});
    }
    if (showsTube) {
        content.addInstance(0, std::move(tube), {});
    }
}

}  // namespace

ViewportContent buildSplineContent(const EditorContext& context, const SplineEditor& editor, const SplineView& view,
                                   std::span<const BoneIndex> pickedChain) {
    ViewportContent content;
    const SplinePreview* spline = editor.spline();
    const SplineSolution solution = spline ? editor.solvePose() : SplineSolution();
    if (editor.model()) {
        ModelInstance instance = context.viewState.createBindInstance(editor.modelId());
        instance.boneStyles.assign(instance.model->skeleton.bones.size(), {.isDimmed = spline != nullptr});
        for (const BoneIndex bone : spline ? std::span<const BoneIndex>(spline->rig.chain.bones) : pickedChain) {
            instance.boneStyles[bone] = spline ? BoneStyle() : BoneStyle{getControlColor(ControlKind::Fk)};
        }
        if (spline) {
            instance.modelFromBone = computeSkinTransforms(spline->rig, instance.model->skeleton, solution);
            instance.style = view.showsTubeOnModel ? InstanceStyle::Ghost : InstanceStyle::Solid;
        }
        content.addInstance(editor.modelId(), std::move(instance), context.viewState.getBounds(editor.modelId()));
    } else if (spline) {
        // Reframe the viewport when the template's end points change.
        for (const Vector3d& end : {spline->rig.fkCurve.points.front(), spline->rig.fkCurve.points.back()}) {
            content.framingKey += QString(" %1 %2 %3").arg(end.x()).arg(end.y()).arg(end.z());
        }
    }
    if (spline) {
        const bool hasMesh = editor.model() && !content.drawList.instances.front().model->meshes.empty();
        addSplineJoints(content, *spline, solution, view.showsTubeOnModel || !hasMesh);
        addSplineCurves(content.drawList, solution);
        addSplineControls(content.drawList, solution, editor, view);
    }
    return content;
}

}  // namespace rigtailor::ui::workspaces
