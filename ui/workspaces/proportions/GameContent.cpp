#include "ui/workspaces/proportions/GameContent.h"

#include "core/base/Text.h"
#include "ui/session/QtText.h"
#include "ui/widgets/ThemeColors.h"
#include "ui/workspaces/game/GameSpace.h"

namespace rigtailor::ui::workspaces {
namespace {

void drawBox(render::DrawList& list, const Affine3f& worldFromBox, const Eigen::AlignedBox3d& boxInUnits,
             const QColor& color) {
    // A single polyline covers all twelve edges.
    render::Polyline edges{.color = color, .widthInPixels = 1.2F};
    for (const int corner : {0, 1, 3, 2, 0, 4, 5, 1, 5, 7, 3, 7, 6, 2, 6, 4}) {
        const Vector3d point = boxInUnits.corner(static_cast<Eigen::AlignedBox3d::CornerType>(corner));
        edges.pointsInWorld.push_back(worldFromBox * (point.cast<float>() * metersPerUnit).eval());
    }
    list.lines.push_back(std::move(edges));
}

/// Adds the attachments of `instance` to `list`. Nearby attachments, such as facial ones, use a single label.
void drawAttachments(render::DrawList& list, const render::ModelInstance& instance, bool isLabeled) {
    std::vector<std::pair<Vector3f, std::vector<std::string>>> clusters;
    for (const Attachment& attachment : instance.model->attachments) {
        const Vector3f position = instance.worldFromModel * instance.modelFromBone[attachment.bone] *
                                  attachment.boneFromAttachment.translation;
        list.markers.push_back({position, widgets::getThemeColors().success});
        const auto nearby = std::ranges::find_if(
            clusters, [&](const auto& cluster) { return (cluster.first - position).norm() < 8 * metersPerUnit; });
        if (nearby != clusters.end()) {
            nearby->second.push_back(attachment.name);
        } else if (isLabeled) {
            clusters.push_back({position, {attachment.name}});
        }
    }
    for (const auto& [position, names] : clusters) {
        list.labels.push_back({position, toQString(formatList(names, 2))});
    }
}

void drawHeightLine(ViewportContent& content, float start, double heightInUnits, const QString& text, bool isDashed) {
    const float height = static_cast<float>(heightInUnits) * metersPerUnit;
    const QColor color = isDashed ? widgets::getThemeColors().success : widgets::getThemeColors().warning;
    content.drawList.lines.push_back({{{start, height, 0}, {content.rowEnd, height, 0}}, color, 1.5F, isDashed});
    const QString label = text.arg(formatQNumber(heightInUnits, 0));
    content.drawList.labels.push_back({{isDashed ? start : content.rowEnd, height, 0}, label, color});
}

void drawGameOverlays(ViewportContent& content, const source::GameModel& model, bool isCrouched, size_t modelCount,
                      const GameViewOptions& options) {
    for (size_t index = 0; index < modelCount; ++index) {
        const render::ModelInstance& instance = content.drawList.instances[index];
        if (options.showsHitboxes) {
            for (const mdl::MdlHitbox& box : model.hitboxes) {
                drawBox(content.drawList, instance.worldFromModel * instance.modelFromBone[box.bone], box.boxInBone,
                        widgets::getThemeColors().error);
            }
        }
        if (options.showsAttachments) {
            drawAttachments(content.drawList, instance, index + 1 == modelCount);
        }
    }
    if (options.showsHull) {
        drawBox(content.drawList,
                content.drawList.instances[modelCount - 1].worldFromModel * Affine3f(getViewFromGame().cast<float>()),
                {Vector3d(-16, -16, 0), Vector3d(16, 16, isCrouched ? 36 : 72)}, widgets::getThemeColors().accent);
    }
    if (options.showsEyeHeight) {
        const float start = computeRigBounds(model.rig).boundsInModel.min().x();
        drawHeightLine(content, start, isCrouched ? 28 : 64, GamePreview::tr("Player's view %1"), false);
        if (model.eyeHeight && !isCrouched) {
            drawHeightLine(content, start, *model.eyeHeight, GamePreview::tr("$eyeposition %1"), true);
        }
    }
}

void addReferenceInstance(ViewportContent& content, const PreviewScene& scene, std::optional<studio::StudioPose> pose,
                          GhostMode mode) {
    const source::GameRig& rig = scene.referenceRig;
    render::ModelInstance ghost{.model = scene.ghost, .style = render::InstanceStyle::Ghost};
    ghost.modelFromBone =
        toViewSpace(rig.bones, pose ? *pose : source::computeUprightBindPose(rig.bones, rig.rootRotation));
    if (mode == GhostMode::Over) {
        ghost.visibleMeshes.assign(scene.ghost->meshes.size(), false);
        ghost.worldFromModel = content.drawList.instances.back().worldFromModel;
        content.addInstance(0, std::move(ghost), computeRigBounds(scene.model.rig));
    } else if (mode == GhostMode::Beside) {
        ghost.caption = GamePreview::tr("Reference skeleton");
        content.appendToRow(0, std::move(ghost), computeRigBounds(scene.model.rig));
    }
}

}  // namespace

ViewportContent buildGameContent(const GamePreview& preview, const render::ModelInstance& instance,
                                 const source::Motion& motion, int frame, const GameViewOptions& options) {
    const PreviewScene& scene = *preview.scene();
    const ModelPreview& modelPreview = preview.modelPreview();
    if (scene.model.isFirstPersonArms) {
        return modelPreview.buildContent(instance, preview.model());
    }
    ViewportContent content;
    std::vector<studio::StudioPose> poses;
    const auto addModel = [&](size_t playbackIndex, const source::GameRig& rig, const QString& caption) {
        const auto pose = options.showsRagdoll ? source::computeRagdollPose(rig)
                                               : modelPreview.computePose(playbackIndex, rig, motion, frame);
        poses.push_back(pose ? *pose : source::computeUprightBindPose(rig.bones, rig.rootRotation));
        render::ModelInstance posed = modelPreview.applyAppearance(instance);
        posed.modelFromBone = toViewSpace(rig.bones, poses.back());
        const QString poseCaption = options.showsRagdoll ? GamePreview::tr("%1: ragdoll").arg(caption) : caption;
        posed.caption = pose ? poseCaption : GamePreview::tr("No ragdoll pose");
        content.appendToRow(preview.model(), std::move(posed), computeRigBounds(scene.model.rig));
    };
    if (!options.showsSingleModel) {
        addModel(0, preview.rigWithoutTrick().rig, GamePreview::tr("Without the trick"));
    }
    addModel(1, preview.rigWithTrick().rig, preview.getTrickCaption());
    if (!options.showsSingleModel || options.ghost == GhostMode::Over) {
        const auto stockPose = scene.computeReferencePose(motion, frame);
        addReferenceInstance(content, scene,
                             stockPose && !options.showsRagdoll ? std::optional(*stockPose) : std::nullopt,
                             options.ghost);
    }
    for (size_t index = 0; index < poses.size(); ++index) {
        modelPreview.addAttachedModels(content, index, poses[index]);
    }
    // Garry's Mod names its crouched clips cidle and cwalk.
    const QString name = toQString(scene.getTiming(motion).name).toLower();
    const bool isCrouched = name.contains("crouch") || name.contains("cidle") || name.contains("cwalk");
    drawGameOverlays(content, scene.model, !options.showsRagdoll && isCrouched, poses.size(), options);
    return content;
}

}  // namespace rigtailor::ui::workspaces
