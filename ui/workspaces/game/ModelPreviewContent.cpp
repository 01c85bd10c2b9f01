#include "core/base/Numbers.h"
#include "core/source/game/BoneMerge.h"
#include "ui/render/FixedCamera.h"
#include "ui/widgets/ThemeColors.h"
#include "ui/workspaces/game/GameSpace.h"
#include "ui/workspaces/game/ModelPreview.h"

namespace rigtailor::ui::workspaces {
namespace {

/// Returns an instance without visible bones. The offset of its owner is baked into the bones, because the viewport
/// reframes when the number of offset instances changes.
render::ModelInstance createAttachedInstance(std::shared_ptr<const Model> model, std::vector<Affine3f> modelFromBone,
                                             const Affine3f& worldFromModel) {
    for (Affine3f& transform : modelFromBone) {
        transform = worldFromModel * transform;
    }
    std::vector<render::BoneStyle> styles(modelFromBone.size(), {.isHidden = true});
    return {.model = std::move(model), .modelFromBone = std::move(modelFromBone), .boneStyles = std::move(styles)};
}

/// Draws one sector per axis. Those of Y and Z sweep the bone's length axis, and that of X its Y axis.
void drawJointLimits(render::DrawList& list, const Affine3f& worldFromBindBone, const Eigen::AlignedBox3d& limits) {
    constexpr int segmentCount = 12;
    const widgets::ThemeColors& colors = widgets::getThemeColors();
    for (int axis = 0; axis < 3; ++axis) {
        const double min = std::max(limits.min()[axis], -180.0);
        const double max = std::min(limits.max()[axis], 180.0);
        if (min >= max) {
            continue;
        }
        const Vector3f swept = (axis == 0 ? Vector3f(0, 2, 0) : Vector3f(5, 0, 0)) * metersPerUnit;
        render::Polyline sector{{worldFromBindBone.translation()},
                                std::array{colors.error, colors.success, colors.accent}[axis]};
        for (int point = 0; point <= segmentCount; ++point) {
            const auto angle =
                static_cast<float>(toRadians(std::lerp(min, max, static_cast<double>(point) / segmentCount)));
            sector.pointsInWorld.push_back(worldFromBindBone *
                                           (Eigen::AngleAxisf(angle, Vector3f::Unit(axis)) * swept).eval());
        }
        sector.pointsInWorld.emplace_back(worldFromBindBone.translation());
        list.lines.push_back(std::move(sector));
    }
}

void drawCollisionModel(ViewportContent& content, const source::DisplayModel& display,
                        const render::ModelInstance& owner) {
    render::ModelInstance solids = createAttachedInstance(display.collision, owner.modelFromBone, owner.worldFromModel);
    solids.style = render::InstanceStyle::Ghost;
    solids.ghostColor = widgets::getThemeColors().warning;
    for (const mdl::CollisionSolid& solid : display.appearance.collisionSolids) {
        const studio::StudioBone& bone = display.appearance.model.bones[solid.bone];
        if (solid.jointLimits && bone.parent != noBone) {
            Affine3f worldFromBindBone = solids.modelFromBone[solid.bone];
            worldFromBindBone.linear() =
                solids.modelFromBone[bone.parent].linear() * bone.parentFromBone.linear().cast<float>();
            drawJointLimits(content.drawList, worldFromBindBone, *solid.jointLimits);
        }
    }
    content.addInstance(0, std::move(solids), {});
}

}  // namespace

render::ModelInstance ModelPreview::applyAppearance(render::ModelInstance instance) const {
    const source::DisplayModel* loaded = display();
    if (loaded == nullptr || loaded->model->meshes.empty()) {
        return instance;
    }
    // The outliner's visibility applies to the meshes of the first LOD.
    if (m_options.variant.lod != 0 || instance.visibleMeshes.size() != loaded->model->meshes.size()) {
        instance.visibleMeshes = computeMeshVisibility(*loaded->model, m_options.bodyGroups);
    }
    instance.model = loaded->model;
    instance.morphWeights = m_flexWeights;
    instance.meshOverrides.clear();
    return instance;
}

void ModelPreview::addAttachedModels(ViewportContent& content, size_t index, const studio::StudioPose& pose) const {
    const render::ModelInstance owner = content.drawList.instances[index];
    const source::DisplayModel* loaded = display();
    if (loaded != nullptr && owner.model == loaded->model && !m_irises->meshes.empty()) {
        render::ModelInstance irises = createAttachedInstance(m_irises, owner.modelFromBone, owner.worldFromModel);
        for (const int mesh : loaded->irises.sourceMeshes()) {
            irises.visibleMeshes.push_back(owner.visibleMeshes[mesh]);
            irises.morphWeights.push_back(owner.morphWeights[mesh]);
        }
        content.addInstance(0, std::move(irises), {});
    }
    if (const source::WeaponModel* weapon = m_options.showsWeapon ? findWeapon() : nullptr) {
        const source::Motion motion = getMotion();
        const studio::StudioPose weaponPose =
            scene()->viewModel ? scene()
                                     ->player
                                     ->computePose(weapon->rig, motion.sequence, getFrameIndex(), motion.parameters,
                                                   motion.startSeconds)
                                     .value_or(source::SequencePose{source::getBindPose(weapon->rig.bones)})
                                     .pose
                               : source::computeMergedPose(weapon->rig.bones, {}, scene()->model.rig.bones, pose);
        content.addInstance(
            0, createAttachedInstance(weapon->model, toViewSpace(weapon->rig.bones, weaponPose), owner.worldFromModel),
            {});
    }
    if (loaded != nullptr && m_options.showsCollision) {
        drawCollisionModel(content, *loaded, owner);
    }
}

void ModelPreview::applyPlayerCamera(ViewportContent& content) const {
    // The camera has a fixed field of view, so depth is scaled to get that of a view model: 54 degrees across 4:3.
    constexpr float eyeHeight = 64 * metersPerUnit;
    static const render::Camera camera{.target = {0, eyeHeight, -1}, .distance = 1};
    static const render::ModelInstance cameraInstance = render::createFixedCameraInstance(camera);
    const float depthScale = std::tan(toRadians(27.0F)) * 0.75F / (camera.getVisibleHeight() / 2);
    Affine3f worldFromGame(Eigen::Translation3f(0, eyeHeight, 0));
    worldFromGame.linear() << 0, -1, 0, 0, 0, 1, -depthScale, 0, 0;
    for (render::ModelInstance& instance : content.drawList.instances) {
        instance.worldFromModel = worldFromGame * Affine3f(getViewFromGame().transpose().cast<float>());
        instance.boneStyles.assign(instance.modelFromBone.size(), {.isHidden = true});
    }
    content.drawList.lines.clear();
    content.addInstance(0, cameraInstance, {});
    content.framingKey = "first person";
}

ViewportContent ModelPreview::buildContent(const render::ModelInstance& instance, AssetId id) const {
    ViewportContent content;
    render::ModelInstance shown = applyAppearance(instance);
    if (!scene() || !shown.model) {
        return content;
    }
    const source::GameRig& rig = scene()->model.rig;
    const source::Motion motion = getMotion();
    const studio::StudioPose pose = computePose(0, rig, motion, getFrameIndex());
    shown.modelFromBone = toViewSpace(rig.bones, pose);
    content.framingKey = "preview";
    content.addInstance(id, std::move(shown), computeRigBounds(rig));
    addAttachedModels(content, 0, pose);
    if (scene()->viewModel && motion.clip == nullptr && m_options.usesPlayerCamera) {
        applyPlayerCamera(content);
    } else if (scene()->viewModel) {
        for (render::ModelInstance& each : content.drawList.instances) {
            each.worldFromModel = Eigen::Translation3f(0, motion.clip == nullptr ? 64 * metersPerUnit : 0, 0);
        }
    }
    return content;
}

}  // namespace rigtailor::ui::workspaces
