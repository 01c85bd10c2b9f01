#include "ui/workspaces/map/MapContent.h"

namespace rigtailor::ui::workspaces {
namespace {

std::vector<render::BoneStyle> createRoleStyles(const MapEditor& editor, const render::ViewColors& colors) {
    if (editor.map().countMappedRoles() == 0) {
        return {};
    }
    std::vector styles(editor.model().skeleton.size(), render::BoneStyle{.color = colors.centerBone, .isDimmed = true});
    for (const humanoid::Role role : humanoid::getAllRoles()) {
        if (editor.map().hasRole(role)) {
            styles[editor.map()[role]] = {colors.getBoneColor(humanoid::getSide(role))};
        }
    }
    return styles;
}

/// Returns a point offset from `bone` toward its farthest child, to distinguish the label from the parent's.
Vector3f computeRankAnchor(const render::ModelInstance& instance, BoneIndex bone) {
    const Skeleton& skeleton = instance.model->skeleton;
    const Vector3f joint = instance.modelFromBone[bone].translation();
    Vector3f farthest = Vector3f::Zero();
    for (BoneIndex child = bone + 1; child < skeleton.size(); ++child) {
        const Vector3f offset = instance.modelFromBone[child].translation() - joint;
        if (skeleton.bones[child].parent == bone && offset.norm() > farthest.norm()) {
            farthest = offset;
        }
    }
    return joint + 0.35F * farthest;
}

/// Labels of coincident bones, such as twist bones, are offset horizontally.
std::vector<render::Label> createRankLabels(const MapEditor& editor, const render::ModelInstance& instance,
                                            float modelSize) {
    std::vector<render::Label> labels;
    for (const humanoid::BoneCandidate& candidate : editor.getCandidates()) {
        render::Label label{computeRankAnchor(instance, candidate.bone), QString::number(labels.size() + 1)};
        label.style = render::LabelStyle::Badge;
        label.bone = {0, candidate.bone};
        for (const render::Label& previous : labels) {
            if ((previous.anchorInWorld - label.anchorInWorld).norm() < 0.03F * modelSize) {
                label.offsetInPixels = std::max(label.offsetInPixels, previous.offsetInPixels + 23);
            }
        }
        labels.push_back(label);
    }
    return labels;
}

}  // namespace

ViewportContent buildMapContent(const MapEditor& editor, render::ModelInstance instance, const ViewState& viewState) {
    ModelBounds bounds = viewState.getBounds(editor.id());
    if (const auto& frame = editor.resolvedMap().match.frame; frame && frame->up.y() > 0.9F) {
        bounds.facingInModel = projectOntoPlane(frame->forward, Vector3f::UnitY()).normalized();
    }
    instance.boneStyles = createRoleStyles(editor, viewState.options().colors);
    ViewportContent content;
    if (editor.isWaitingForBone()) {
        content.drawList.labels = createRankLabels(editor, instance, bounds.boundsInModel.diagonal().norm());
    }
    content.addInstance(editor.id(), std::move(instance), bounds);
    return content;
}

}  // namespace rigtailor::ui::workspaces
