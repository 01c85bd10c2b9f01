#include "ui/workspaces/retarget/RetargetContent.h"

#include "core/animation/RootMotion.h"
#include "core/animation/Sampling.h"
#include "ui/session/QtText.h"
#include "ui/workspaces/retarget/RatingStyle.h"

namespace rigtailor::ui::workspaces {
namespace {

using namespace humanoid;
using namespace render;
using namespace retarget;

/// Horizontal label offset in pixels, which keeps hands and feet visible in the front view.
constexpr qreal badgeOffset = 34;

ViewportContent buildUnevaluatedContent(const EditorContext& context, const RetargetController& run) {
    ViewportContent content;
    for (const AssetId id : {run.sourceId(), run.targetId()}) {
        if (context.document.findModel(id)) {
            ModelInstance instance = context.viewState.createBindInstance(id);
            const Clip* clip = run.getSourceClip();
            if (clip != nullptr && id == run.sourceId() && content.models.empty()) {
                const Skeleton& skeleton = run.source().asset->model->skeleton;
                instance.modelFromBone =
                    toModelSpace(skeleton, animation::samplePose(skeleton, *clip, context.playback.getSeconds()));
            }
            instance.caption = formatFileName(context.document.getModelPath(id));
            instance.worldFromModel = content.computeFacingRotation(context.viewState.getBounds(id));
            content.appendToRow(id, std::move(instance), context.viewState.getBounds(id));
        }
    }
    return content;
}

/// Creates an instance of `rig` posed by `clip`, or in the reference pose if `clip` is null.
ModelInstance createRigInstance(const EditorContext& context, AssetId id, const RetargetRig& rig, const Clip* clip,
                                float seconds) {
    ModelInstance instance = context.viewState.createBindInstance(id);
    instance.modelFromBone = clip == nullptr
                                 ? rig.modelFromRestBone
                                 : toModelSpace(rig.skeleton(), animation::samplePose(rig.skeleton(), *clip, seconds));
    instance.caption = formatFileName(context.document.getModelPath(id));
    return instance;
}

/// Translates `instance` horizontally back to the rig's origin, and returns the translation.
Vector3f lockRootPosition(ModelInstance& instance, const RetargetRig& rig) {
    return animation::translateHorizontally(
        instance.modelFromBone, rig.originInModel - rig.getHipCenter(instance.modelFromBone), rig.rest.frame.up);
}

ModelBounds getRigBounds(const ViewState& viewState, AssetId id, const RetargetRig& rig) {
    ModelBounds bounds = viewState.getBounds(id);
    if (rig.rest.frame.up.y() > 0.9F) {
        bounds.facingInModel = projectOntoPlane(rig.rest.frame.forward, Vector3f::UnitY()).normalized();
    }
    return bounds;
}

/// Returns the midpoint of an arm or leg bone, or the joint position of a hand or foot.
Vector3f computeLimbMidpoint(const ModelInstance& instance, const HumanoidMap& map, Role role) {
    const auto getJoint = [&](Role joint) { return Vector3f(instance.modelFromBone[map[joint]].translation()); };
    const Role left = toSide(role, Side::Left);
    if (left != Role::LeftHand && left != Role::LeftFoot) {
        for (const Role child : getAllRoles()) {
            if (getParentRole(child) == role && map.hasRole(child)) {
                return (getJoint(role) + getJoint(child)) / 2;
            }
        }
    }
    return getJoint(role);
}

void addErrorLabels(DrawList& list, const HumanoidMap& map, const ClipEvaluation& evaluation, int frame,
                    const RetargetView& view) {
    const Metric selected = view.metric;
    ModelInstance& instance = list.instances.back();
    std::map<Role, std::pair<Rating, const MetricCurve*>> worst;
    for (const MetricCurve& curve : evaluation.curves) {
        if (curve.series.measuredFrameCount == 0 || std::isnan(curve.series.values[frame])) {
            continue;
        }
        const Rating rating = rateValue(curve, curve.series.values[frame]);
        auto& [worstRating, labeledCurve] = worst[curve.role];
        if (rating > worstRating || (rating == worstRating && curve.metric == selected)) {
            worstRating = rating;
            labeledCurve = &curve;
        }
    }
    for (const auto& [role, entry] : worst) {
        const auto& [worstRating, curve] = entry;
        instance.boneStyles[map[role]] = {getRatingColor(worstRating)};
        if (curve != nullptr && view.showsValues) {
            const QString name =
                curve->metric == selected ? QString() : toQString(getMetricLabels(curve->metric).label) + ' ';
            list.labels.push_back({.anchorInWorld = instance.worldFromModel * computeLimbMidpoint(instance, map, role),
                                   .text = name + formatMetricValue(curve->metric, curve->series.values[frame]),
                                   .color = curve->limit > 0 ? getRatingColor(worstRating) : QColor(),
                                   .style = LabelStyle::Badge,
                                   .offsetInPixels = getSide(role) == Side::Right ? -badgeOffset : badgeOffset,
                                   .bone = {1, map[role]}});
        }
    }
}

/// Adds the limbs of `instance` to `list` as overlay lines, because a larger model would occlude a ghost.
void addLimbLines(DrawList& list, const ModelInstance& instance, const HumanoidMap& map, const QColor& color) {
    for (int limb = 0; limb < limbCount; ++limb) {
        Polyline& line = list.lines.emplace_back(Polyline{.color = color, .widthInPixels = 2});
        for (const Role role : getLimbRoles(limb)) {
            line.pointsInWorld.emplace_back(instance.worldFromModel * instance.modelFromBone[map[role]].translation());
        }
    }
}

/// Adds the trajectory `soles` to `list`, with a marker on each frame where `isContact`, to show foot sliding.
void addTrail(DrawList& list, std::span<const Vector3f> soles, const std::vector<bool>& isContact,
              const Affine3f& worldFromSole, Polyline line) {
    for (size_t frame = 0; frame < soles.size(); ++frame) {
        line.pointsInWorld.emplace_back(worldFromSole * soles[frame]);
        if (isContact[frame]) {
            list.markers.push_back({line.pointsInWorld.back(), line.color, 2.5F});
        }
    }
    list.lines.push_back(std::move(line));
}

}  // namespace

ViewportContent buildRetargetContent(const EditorContext& context, const RetargetController& run,
                                     const RetargetView& view) {
    if (!run.library()) {
        return buildUnevaluatedContent(context, run);
    }
    const Retargeter& retargeter = run.library()->retargeter;
    const RetargetedClip* result = run.getTargetClip();
    const float seconds = context.playback.getSeconds();
    const ViewColors& colors = context.viewState.options().colors;
    auto source = createRigInstance(context, run.sourceId(), retargeter.source(), run.getSourceClip(), seconds);
    const Clip* targetClip = result != nullptr ? &result->clip : nullptr;
    auto target = createRigInstance(context, run.targetId(), retargeter.target(), targetClip, seconds);
    target.boneStyles.assign(target.modelFromBone.size(), {.color = colors.centerBone, .isDimmed = true});
    const bool locksSource = view.locksRoot || run.library()->options.isInPlace;
    const Vector3f zero = Vector3f::Zero();
    const Eigen::Translation3f sourceOffset(locksSource ? lockRootPosition(source, retargeter.source()) : zero);
    const Eigen::Translation3f targetOffset(view.locksRoot ? lockRootPosition(target, retargeter.target()) : zero);

    ViewportContent content;
    const ModelBounds sourceBounds = getRigBounds(context.viewState, run.sourceId(), retargeter.source());
    const ModelBounds targetBounds = getRigBounds(context.viewState, run.targetId(), retargeter.target());
    if (view.isOverlaid) {
        source.worldFromModel = retargeter.computeTargetFromSource();
        source.style = InstanceStyle::Ghost;
        source.caption.clear();
        addLimbLines(content.drawList, source, retargeter.source().map, colors.text);
        content.addInstance(run.sourceId(), std::move(source), sourceBounds);
        content.addInstance(run.targetId(), std::move(target), targetBounds);
        content.facingInWorld = targetBounds.facingInModel;
    } else {
        content.addInstance(run.sourceId(), std::move(source), sourceBounds);
        target.worldFromModel = content.computeFacingRotation(targetBounds);
        // Match the sizes if the files use very different units, such as centimeters and meters.
        if (const float ratio = retargeter.plan().scale; ratio > 5 || ratio < 0.2F) {
            target.worldFromModel.scale(1 / ratio);
            target.caption = RetargetController::tr("%1, shown at the source's size").arg(target.caption);
        }
        content.appendToRow(run.targetId(), std::move(target), targetBounds);
    }
    if (result == nullptr) {
        return content;
    }
    DrawList& list = content.drawList;
    addErrorLabels(list, retargeter.target().map, result->evaluation, run.getFrameIndex(), view);
    for (size_t side = 0; view.showsTrails && side < 2; ++side) {
        const FootTrail& trail = result->evaluation.trails[side];
        const QColor color = side == 0 ? colors.leftBone : colors.rightBone;
        addTrail(list, trail.source, trail.isContact, list.instances[0].worldFromModel * sourceOffset,
                 {.color = color, .isDashed = true});
        addTrail(list, trail.target, trail.isContact, list.instances[1].worldFromModel * targetOffset,
                 {.color = color});
    }
    return content;
}

}  // namespace rigtailor::ui::workspaces
