#include "ui/workspaces/spline/SplineWorkspace.h"

#include "ui/session/QtText.h"
#include "ui/widgets/EmptyState.h"
#include "ui/workspaces/spline/ChainPicker.h"
#include "ui/workspaces/spline/ControlEdits.h"
#include "ui/workspaces/spline/SplineBakeBar.h"
#include "ui/workspaces/spline/SplineKeyBar.h"
#include "ui/workspaces/spline/SplinePosePane.h"
#include "ui/workspaces/spline/SplineRigPane.h"

#include <QStackedWidget>

#include <ranges>

namespace rigtailor::ui::workspaces {
namespace {

using namespace widgets;

/// Returns a looping tentacle animation that uses bending, stretch and twist.
spline::SplineSettings createSampleSpline() {
    const spline::SparsePose first{{.squash = 1, .twistDegrees = 120},
                                   {.fk = {{2, {.degrees = {0, 0, -35}}}}, .ik = {{1, {{-0.16, 0, 0}}}}}};
    const spline::SparsePose stretched{{.squash = 1}, {.ik = {{2, {{0, 0.2, 0}}}}}};
    const spline::SparsePose opposite{
        {.squash = 1, .twistDegrees = -120},
        {.fk = {{2, {.degrees = {0, 0, 45}}}}, .ik = {{1, {{0.12, -0.1, 0}}}, {2, {{0.1, -0.2, 0}}}}}};
    return {.options = {.stretchesByDefault = true},
            .clipName = "sway",
            .keys = {{0, first}, {20, stretched}, {40, opposite}, {60, first}}};
}

}  // namespace

SplineWorkspace::SplineWorkspace(EditorContext& context)
    : Workspace(context, {"spline", tr("Spline"), tr("Pose a spine, a tail or hair with FK and IK curves")}),
      m_editor(new SplineEditor(context, this)), m_models(createComboBox("splineModel", tr("Rig on"))),
      m_remove(createButton("removeSpline", tr("Remove Rig"))), m_picker(new ChainPicker(*m_editor)),
      m_makeRig(createPrimaryButton("makeSpline", tr("Create Rig"))), m_summary(new Notice("splineSummary")),
      m_pose(new SplinePosePane(context, *m_editor, *this)), m_keys(new SplineKeyBar(context, *m_editor)),
      m_pages(new QStackedWidget), m_errorNotice(new Notice("splineError")) {
    m_pages->addWidget(createEmptyPage());
    m_pages->addWidget(createChainPage());
    m_pages->addWidget(createRigPage());
    QHBoxLayout* top = createRow({createLabel(tr("Rig on"), TextRole::Secondary), m_models, m_remove});
    top->setStretch(1, 1);
    QVBoxLayout* column = createColumn(this);
    column->setContentsMargins(panelMargin, 6, panelMargin, panelMargin);
    column->addLayout(top);
    column->addWidget(m_pages, 1);
    column->addWidget(m_errorNotice);

    connect(m_models, &QComboBox::activated, this, [this] { m_editor->selectModel(m_models->currentData().toInt()); });
    connect(m_remove, &QPushButton::clicked, this, [this] {
        m_editor->edit(operations::setSpline, {.removesRig = true});
        emit this->context().statusPosted(tr("Removed the rig. Undo brings it back."));
    });
    connect(m_makeRig, &QPushButton::clicked, this,
            [this] { m_editor->edit(operations::setSpline, {.changes = m_picker->getSettings()}); });
    connect(m_picker, &ChainPicker::chainSelected, this, &SplineWorkspace::updatePanel);
    connect(m_pose, &SplinePosePane::viewChanged, this, &Workspace::redrawRequested);
    connect(m_keys, &SplineKeyBar::timelineChanged, this, &Workspace::changed);
    connect(&context.document, &Document::changed, this, &SplineWorkspace::listModels);
    connect(m_editor, &SplineEditor::changed, this, &SplineWorkspace::updatePanel);
    connect(m_editor, &SplineEditor::previewChanged, this, [this] {
        updateSummary();
        emit redrawRequested();
    });
    updatePanel();
}

QWidget* SplineWorkspace::createEmptyPage() {
    auto* page = new QWidget;
    QPushButton* start = createPrimaryButton("startTemplate", tr("Start from a Template"));
    QWidget* emptyState =
        createEmptyState(context(), IconId::Bone, tr("Spline needs a chain"),
                         tr("Open a model and pick its spine, tail or hair, or start from a straight template."));
    createColumn(page, 0, {emptyState, start})->setStretch(0, 1);
    connect(start, &QPushButton::clicked, this, [this] { startTemplate({}); });
    return page;
}

QWidget* SplineWorkspace::createChainPage() {
    auto* page = new QWidget;
    QPushButton* start = createButton("useTemplate", tr("Use a Template Instead"));
    QLabel* heading = createParagraph(tr("Pick a chain"), TextRole::Heading);
    const QString help = tr("Click the first bone of a spine, a tail or a strand of hair, and then its last, in "
                            "the view or the list. The rig will drive those bones and their skin.");
    auto* column =
        createColumn(page, 0, {heading, createParagraph(help, TextRole::Secondary), m_picker, start, m_makeRig});
    column->insertStretch(column->indexOf(start));
    column->insertSpacing(0, panelSpacing);
    connect(start, &QPushButton::clicked, this, [this] { startTemplate({}); });
    return page;
}

QWidget* SplineWorkspace::createRigPage() {
    auto* page = new QWidget;
    QTabWidget* tabs = createTabWidget("splinePages");
    tabs->addTab(createScrollArea(m_pose), tr("Pose"));
    tabs->addTab(createScrollArea(new SplineRigPane(*m_editor)), tr("Rig"));
    QVBoxLayout* column = createColumn(page, 0, {tabs, m_summary, m_keys, new SplineBakeBar(context(), *m_editor)});
    column->setSpacing(6);
    column->setStretch(0, 1);
    return page;
}

void SplineWorkspace::startTemplate(const spline::SplineSettings& settings) {
    m_editor->selectModel(0);
    if (!m_editor->hasRig()) {
        m_editor->edit(operations::setSpline, {.changes = settings});
    }
}

bool SplineWorkspace::openCustomSample() {
    startTemplate(createSampleSpline());
    return true;
}

void SplineWorkspace::listModels() {
    m_models->clear();
    m_models->addItem(tr("Template"), 0);
    for (const ProjectModel& model : context().document.project().models) {
        m_models->addItem(formatFileName(model.path), model.id);
    }
    m_models->setCurrentIndex(m_models->findData(m_editor->modelId()));
}

void SplineWorkspace::updatePanel() {
    listModels();
    m_pages->setCurrentIndex(m_editor->hasRig() ? 2 : m_editor->model() ? 1 : 0);
    m_remove->setVisible(m_editor->hasRig());
    m_errorNotice->setMessage(IconId::Error, m_editor->errorMessage());
    m_makeRig->setEnabled(!m_picker->getBones().empty());
    updateSummary();
    emit changed();
}

void SplineWorkspace::updateSummary() {
    const SplinePreview* spline = m_editor->spline();
    const Diagnostics& all = m_editor->diagnostics();
    if (!spline) {
        m_summary->setMessage(IconId::Error,
                              all.empty() ? tr("The model has not been read.") : toQString(all.back().message));
    } else if (std::ranges::contains(all, "spline.coarse", &Diagnostic::code)) {
        const QString percent = formatQNumber(100 * spline->rig.maxFitError / spline->rig.length, 1);
        m_summary->setMessage(IconId::Warning, tr("The IK curve deviates by %1%. Add IK controls.").arg(percent));
    } else {
        const QString text = tr("%L1 FK and %L2 IK controls, %L3 skin joints").arg(spline->rig.fk.size());
        m_summary->setMessage(IconId::Success, text.arg(spline->rig.ik.size()).arg(spline->rig.joints.size()));
    }
}

Suitability SplineWorkspace::getSuitability(const Model& model) const {
    const auto hasRigOnModel = [&](const ProjectModel& each) {
        return !each.spline.isEmpty() && context().document.findModel(each.id).get() == &model;
    };
    if (std::ranges::any_of(context().document.project().models, hasRigOnModel)) {
        return Suitability::Best;
    }
    return isVisible() && model.skeleton.size() > 1 ? Suitability::Fallback : Suitability::None;
}

ViewportContent SplineWorkspace::buildContent() const {
    // Another panel may trigger a redraw before the editor is notified that the model was closed.
    if (context().document.findModel(m_editor->modelId()) != m_editor->model()) {
        return {};
    }
    return buildSplineContent(context(), *m_editor, m_pose->view(), m_picker->getBones());
}

TimelineSource SplineWorkspace::getTimelineSource() const {
    return m_keys->getTimelineSource();
}

TimelineAnnotations SplineWorkspace::getTimelineAnnotations() const {
    return m_keys->getAnnotations();
}

void SplineWorkspace::handleKeyDrag(const QString& id, float seconds) {
    m_keys->dragKey(id, seconds);
}

void SplineWorkspace::handleKeyRelease(bool isDropped) {
    m_keys->endDrag(isDropped);
}

void SplineWorkspace::selectHandle(const QString& id) {
    context().playback.setPlaying(false);
    m_editor->selectControl(parseHandleId(id));
}

spline::SparsePose SplineWorkspace::createDragChange(const render::HandleDrag& drag) const {
    const std::optional<ControlId> control = parseHandleId(drag.id);
    if (!control || !m_editor->spline()) {
        return {};
    }
    const spline::ControlPose start = m_editor->getStoredPose().getControl(control->kind, control->index);
    return createControlChange(*control, applyDrag(start, drag, m_editor->spline()->rig.options.getAxisOrder()));
}

void SplineWorkspace::commitDrag(const render::HandleDrag& drag) {
    m_editor->editSplineAtFrame(operations::poseSpline, {.changes = createDragChange(drag)});
}

void SplineWorkspace::pickBone(AssetId model, BoneIndex bone) {
    m_editor->selectControl(std::nullopt);
    if (model != 0 && model != m_editor->modelId()) {
        m_editor->selectModel(model);
    }
    // The tube is not a project model, so its bone indices do not apply to the selected model.
    Workspace::pickBone(model, model == 0 ? noBone : bone);
    if (model != 0 && bone != noBone && m_editor->model() && !m_editor->hasRig()) {
        m_picker->pickBone(bone);
    } else if (const SplinePreview* spline = m_editor->spline(); spline && model != 0) {
        const spline::ChainTemplate& chain = spline->rig.chain;
        if (const auto found = std::ranges::find(chain.bones, bone); found != chain.bones.end()) {
            m_editor->selectControl(ControlId{spline::ControlKind::Fk, chain.jointByBone[found - chain.bones.begin()]});
        }
    }
}

QStringList SplineWorkspace::getBoneAnnotations() const {
    const SplinePreview* spline = m_editor->spline();
    if (!spline || !m_editor->model()) {
        return {};
    }
    QStringList annotations(m_editor->model()->skeleton.size());
    for (const auto [bone, joint] : std::views::zip(spline->rig.chain.bones, spline->rig.chain.jointByBone)) {
        annotations[bone] = formatControlTitle({spline::ControlKind::Fk, joint});
    }
    return annotations;
}

}  // namespace rigtailor::ui::workspaces
