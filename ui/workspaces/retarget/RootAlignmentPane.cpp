#include "ui/workspaces/retarget/RootAlignmentPane.h"

#include "core/animation/Sampling.h"
#include "core/base/Text.h"
#include "core/operations/retarget/MotionOperations.h"
#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {
namespace {

float roundToThousandths(float value) {
    return static_cast<float>(std::round(static_cast<double>(value) * 1000) / 1000);
}

Vector3f roundGoalPoint(const Vector3f& point) {
    constexpr auto limit = static_cast<float>(retarget::maxGoalMeters);
    return point.unaryExpr([](float meters) { return roundToThousandths(meters); }).cwiseMax(-limit).cwiseMin(limit);
}

/// Creates a goal handle at `point`, with the setting's `key` as its ID.
render::Handle createGoalHandle(const char* key, const QString& label, const Vector3f& point,
                                render::HandleShape shape) {
    return {.id = key,
            .worldFromHandle = Affine3f(Eigen::Translation3f(point)),
            .label = label,
            .shape = shape,
            .gizmo = render::Gizmo::Move,
            .gizmoAxes = {true, false, true},
            .isAlwaysLabeled = true,
            .isFramed = true};
}

}  // namespace

RootAlignmentPane::RootAlignmentPane(EditorContext& context, RetargetController& run)
    : m_context(context), m_run(run), m_form(new widgets::SettingsForm<retarget::GoalSettings>()),
      m_result(new widgets::Notice("placeResult")) {
    QVBoxLayout* column = widgets::createColumn(this, widgets::panelSpacing);
    column->addWidget(m_form);
    column->addWidget(m_result);
    column->addStretch();
    connect(m_form, &widgets::SchemaForm::previewed, this, [this] { solveGoal(m_form->getValue()); });
    connect(m_form, &widgets::SchemaForm::edited, this,
            [this] { storeGoal(initializeEnabledGoals(m_form->getValue())); });
    connect(m_form, &widgets::SchemaForm::cancelled, this, &RootAlignmentPane::showStoredGoal);
    connect(&run, &RetargetController::changed, this, &RootAlignmentPane::syncWithClip);
    connect(&run, &RetargetController::clipSelected, this, &RootAlignmentPane::syncWithClip);
    connect(&context.document, &Document::changed, this, &RootAlignmentPane::showStoredGoal);
}

void RootAlignmentPane::syncWithClip() {
    if (m_clip == m_run.getTargetClip()) {
        return;
    }
    m_library = m_run.library();
    m_clip = m_run.getTargetClip();
    m_motion.reset();
    if (m_clip != nullptr) {
        if (auto motion =
                retarget::measureClipMotion(rig().skeleton(), m_clip->clip, retarget::createMotionInput(rig()))) {
            m_motion = std::move(*motion);
        }
    }
    showStoredGoal();
}

void RootAlignmentPane::showStoredGoal() {
    const ProjectModel* target = m_context.document.project().find(m_run.targetId());
    m_form->setEnabled(m_motion && target != nullptr);
    if (!m_form->isEnabled()) {
        m_result->setMessage(widgets::IconId::Info, {});
        return;
    }
    const Result<retarget::PlacementSettings> stored = target->placement.get();
    const retarget::GoalSettings settings = stored ? stored->getGoal(m_clip->clip.name) : retarget::GoalSettings();
    m_form->setValue(settings);
    solveGoal(settings);
    if (!stored) {
        m_result->setMessage(widgets::IconId::Error, toQString(stored.error().message));
    }
}

void RootAlignmentPane::solveGoal(const retarget::GoalSettings& settings) {
    if (!m_motion) {
        return;
    }
    m_goal = settings.toPlacementGoal();
    const retarget::MotionInput input = retarget::createMotionInput(rig());
    const Result<retarget::Placement> placement = retarget::solvePlacement(input, *m_motion, m_goal);
    if (placement) {
        m_placement = *placement;
        const QString hand = m_motion->selectThrowingHand(m_goal.hand) == size_t{0} ? tr("left") : tr("right");
        const QString releaseText = tr("The %1 hand is fastest at %2 s (%3 m/s).")
                                        .arg(hand, formatQNumber(getRelease().seconds + m_placement.delay, 2),
                                             formatQNumber(getRelease().speed * m_placement.scale, 1));
        const QString transformText =
            tr("The export is scaled by %1, rotated by %2° and starts at %3 s.")
                .arg(formatQNumber(m_placement.scale, 2),
                     formatQNumber(std::remainder(toDegrees(m_placement.ground.yaw), 360.0F), 0),
                     formatQNumber(m_placement.delay, 2));
        m_result->setMessage(widgets::IconId::Info,
                             m_goal.hasConstraints() ? releaseText + ' ' + transformText : releaseText);
    } else {
        m_placement = {};
        m_result->setMessage(widgets::IconId::Error, toQString(placement.error().message));
    }
    if (isVisible()) {
        emit changed();
    }
}

retarget::GoalSettings RootAlignmentPane::initializeEnabledGoals(retarget::GoalSettings settings) const {
    const Affine3f transform = m_placement.toMatrix();
    if (settings.clip.aim && !m_goal.aim) {
        const Vector3f direction = projectToGround(getRelease().direction).normalized();
        const Vector3f aim = getRelease().position + 1.5F * rig().getHeadHeight() * direction;
        settings.clip.aim = roundGoalPoint(transform * aim);
    }
    if (settings.clip.endPosition && !m_goal.endPosition) {
        settings.clip.endPosition = roundGoalPoint(transform * m_motion->root.poses.back().position);
    }
    if (settings.clip.releaseSeconds && !m_goal.releaseSeconds) {
        settings.clip.releaseSeconds = roundToThousandths(getRelease().seconds);
    }
    if (settings.headHeight && !m_goal.headHeight) {
        settings.headHeight = roundToThousandths(rig().getHeadHeight());
    }
    return settings;
}

void RootAlignmentPane::storeGoal(const retarget::GoalSettings& settings) {
    operations::SetClipGoalArguments arguments{m_run.targetId(), m_run.sourceId(), toValidUtf8(m_clip->clip.name)};
    arguments.goal.emplace(settings.clip);
    arguments.headHeight.emplace(settings.headHeight);
    m_context.document.run(operations::setClipGoal, arguments);
    showStoredGoal();
}

void RootAlignmentPane::moveHandle(const render::HandleDrag& drag, bool isCommitted) {
    if (!m_motion) {
        return;
    }
    retarget::GoalSettings settings = m_form->getValue();
    Vector3f point = drag.worldFromHandle.translation();
    point.y() = drag.worldFromStart.translation().y();
    (drag.id == "aim_at" ? settings.clip.aim : settings.clip.endPosition) = roundGoalPoint(point);
    if (isCommitted) {
        storeGoal(settings);
    } else {
        solveGoal(settings);
    }
}

float RootAlignmentPane::getDuration() const {
    return std::max(m_clip->clip.duration + m_placement.delay, 0.0F);
}

TimelineAnnotations RootAlignmentPane::getTimelineAnnotations() const {
    return {.markers = {{"release", getRelease().seconds + m_placement.delay, tr("Release"), {}, MarkerShape::Flag}}};
}

ViewportContent RootAlignmentPane::buildContent() const {
    const Affine3f transform = m_placement.toMatrix();
    const float seconds = std::max(m_context.playback.getSeconds() - m_placement.delay, 0.0F);
    render::ModelInstance instance = m_context.viewState.createBindInstance(m_run.targetId());
    instance.modelFromBone =
        toModelSpace(rig().skeleton(), animation::samplePose(rig().skeleton(), m_clip->clip, seconds));
    for (Affine3f& modelFromBone : instance.modelFromBone) {
        modelFromBone = transform * modelFromBone;
    }
    ViewportContent content;
    content.addInstance(m_run.targetId(), std::move(instance), m_context.viewState.getBounds(m_run.targetId()));
    render::DrawList& list = content.drawList;
    const QColor accent = m_context.viewState.options().colors.accent;
    render::Polyline path{.isDashed = true};
    for (const animation::GroundTransform& pose : m_motion->root.poses) {
        path.pointsInWorld.emplace_back(transform * pose.position);
    }
    list.lines.push_back(std::move(path));
    const Vector3f hand = transform * getRelease().position;
    const float length = m_goal.aim ? (*m_goal.aim - hand).norm() : 0.5F * m_placement.scale * rig().hipHeight;
    list.lines.push_back({{hand, hand + length * (transform.linear() * getRelease().direction).normalized()}, accent});
    list.markers.push_back({hand, accent});
    if (m_goal.aim) {
        list.lines.push_back({{hand, *m_goal.aim}, accent, 1, true});
        list.handles.push_back(createGoalHandle("aim_at", tr("Aim"), *m_goal.aim, render::HandleShape::Diamond));
    }
    if (m_goal.endPosition) {
        list.handles.push_back(
            createGoalHandle("arrive_at", tr("Arrival"), *m_goal.endPosition, render::HandleShape::Ring));
    }
    content.framingKey = QString::number(list.handles.size());
    return content;
}

}  // namespace rigtailor::ui::workspaces
