#include "ui/workspaces/retarget/RetargetWorkspace.h"

#include "core/animation/Sampling.h"
#include "core/builtin/RetargetSample.h"
#include "ui/session/QtText.h"
#include "ui/widgets/EmptyState.h"
#include "ui/workspaces/CheckBox.h"
#include "ui/workspaces/SampleLoader.h"
#include "ui/workspaces/retarget/ClipTables.h"
#include "ui/workspaces/retarget/ErrorCurves.h"
#include "ui/workspaces/retarget/ErrorNavigator.h"
#include "ui/workspaces/retarget/LibraryExport.h"
#include "ui/workspaces/retarget/OptionsPane.h"
#include "ui/workspaces/retarget/PairPicker.h"
#include "ui/workspaces/retarget/RatingStyle.h"
#include "ui/workspaces/retarget/RootAlignmentPane.h"

namespace rigtailor::ui::workspaces {
namespace {

using namespace widgets;

std::pair<IconId, QString> summarizeRatings(const operations::EvaluatedLibrary& library) {
    std::map<retarget::Rating, int, std::greater<>> counts;
    for (const retarget::RetargetedClip& clip : library.clips) {
        ++counts[clip.evaluation.rating];
    }
    const std::array formats{QObject::tr("%L1 passed"), QObject::tr("%L1 with warnings"), QObject::tr("%L1 failed")};
    QStringList parts;
    for (const auto& [rating, count] : counts) {
        parts << formats[static_cast<size_t>(rating)].arg(count);
    }
    const QString clips = formatCountLabel(library.clips.size(), QObject::tr("1 clip"), QObject::tr("%L1 clips"));
    const auto annotatedCount = std::ranges::count_if(library.clips, [](const retarget::RetargetedClip& clip) {
        return clip.evaluation.rating == retarget::Rating::Pass && !clip.evaluation.diagnostics.empty();
    });
    if (annotatedCount > 0) {
        parts.back() = QObject::tr("%1 (%L2 with notes)").arg(parts.back()).arg(annotatedCount);
    }
    return {getRatingIcon(counts.begin()->first), QObject::tr("%1: %2.").arg(clips, parts.join(", "))};
}

bool isHumanoidInput(const operations::RetargetInput& input) {
    const Result<operations::EffectiveMap> effective = operations::computeEffectiveMap(*input.asset, input.settings);
    return effective && effective->isHumanoid();
}

QString formatRetargetError(const Diagnostic& error) {
    const QString cause = toQString(error.message);
    return error.location.file.empty() ? cause : QObject::tr("%1: %2").arg(formatFileName(error.location.file), cause);
}

}  // namespace

RetargetWorkspace::RetargetWorkspace(EditorContext& context, fs::path sampleDirectory)
    : Workspace(context, {"retarget", tr("Retarget"), tr("Play one model's clips on another, and inspect the errors")}),
      m_sampleDirectory(std::move(sampleDirectory)), m_run(context, this),
      m_emptyState(createEmptyState(context, IconId::Play, tr("Retarget needs two humanoids"),
                                    tr("Drop a file with clips, and the character that is to play them."))),
      m_useOneModel(createButton("useOneModel", tr("Measure and Align This Model's Clips"))),
      m_summary(new Notice("retargetSummary")), m_fixMap(createButton("finishMap", tr("Finish the Map"))),
      m_navigator(new ErrorNavigator(context, m_run)), m_alignment(new RootAlignmentPane(context, m_run)),
      m_form(createForm()) {
    QVBoxLayout* column = createColumn(this, 0);
    column->addWidget(m_emptyState);
    column->addWidget(m_form);
    auto* emptyColumn = static_cast<QBoxLayout*>(m_emptyState->layout());
    emptyColumn->insertWidget(emptyColumn->count() - 1, m_useOneModel);
    connect(m_useOneModel, &QPushButton::clicked, this,
            [this] { m_run.storeSettings({.pair = {.targetId = m_run.sourceId()}}); });
    connect(m_fixMap, &QPushButton::clicked, m_navigator, &ErrorNavigator::showMapWorkspace);
    connect(m_alignment, &RootAlignmentPane::changed, this, &Workspace::changed);
    connect(&m_navigator->metricSelector(), &QComboBox::currentIndexChanged, this, &RetargetWorkspace::updateView);
    connect(&m_run, &RetargetController::changed, this, &RetargetWorkspace::updatePanel);
    connect(&m_run, &RetargetController::clipSelected, this, &RetargetWorkspace::updateView);
    updatePanel();
}

QWidget* RetargetWorkspace::createForm() {
    QTabWidget* tabs = createTabWidget("retargetPages");
    tabs->addTab(createResultTable(context(), m_run, m_navigator->metricSelector()), tr("Clips"));
    tabs->addTab(new OptionsPane(context(), m_run), tr("Options"));
    tabs->addTab(createMotionTable(m_run), tr("Motion"));
    tabs->addTab(m_alignment, tr("Root alignment"));
    connect(tabs, &QTabWidget::currentChanged, this, [this, tabs] {
        m_navigator->setVisible(tabs->currentWidget() != m_alignment);
        updateView();
    });

    auto* content = new QWidget;
    QVBoxLayout* form = createColumn(content);
    form->setContentsMargins(panelMargin, 6, panelMargin, panelMargin);
    form->setSpacing(6);
    form->addWidget(new PairPicker(context().document, m_run));
    form->addLayout(createViewRow());
    form->addWidget(m_summary);
    form->addWidget(m_fixMap);
    form->addWidget(tabs, 1);
    form->addWidget(m_navigator);
    form->addWidget(new LibraryExport(context(), m_run));
    return createScrollArea(content);
}

QLayout* RetargetWorkspace::createViewRow() {
    const auto createToggle = [this](const char* name, const QString& text, const QString& toolTip,
                                     bool RetargetView::* flag) {
        QCheckBox* box = createCheckBox(name, text);
        box->setToolTip(toolTip);
        box->setChecked(m_view.*flag);
        connect(box, &QCheckBox::toggled, this, [this, flag](bool isChecked) {
            m_view.*flag = isChecked;
            emit changed();
        });
        return box;
    };
    return createRow(
        {createToggle("overlay", tr("Overlay"), tr("Lay the source over the target"), &RetargetView::isOverlaid),
         createToggle("footTrails", tr("Trails"), tr("Draw the paths of the feet"), &RetargetView::showsTrails),
         createToggle("limbValues", tr("Values"), tr("Show the errors beside the limbs"), &RetargetView::showsValues),
         createToggle("lockRoot", tr("Lock root"), tr("Keep both models in place. This changes only the view."),
                      &RetargetView::locksRoot),
         nullptr});
}

Suitability RetargetWorkspace::getSuitability(const Model& model) const {
    if (!std::ranges::any_of(model.skeleton.bones, &Bone::isJoint)) {
        return Suitability::None;
    }
    if (m_run.state() == RetargetController::State::NeedsModels) {
        return Suitability::Fallback;
    }
    // Two files with the same clip count are probably versions of one character.
    const Model& source = *m_run.source().asset->model;
    const Model& target = *m_run.target().asset->model;
    const bool isLikelyPair = (&model == &source || &model == &target) && source.clips.size() != target.clips.size() &&
                              source.format != FileFormat::Qc &&
                              m_run.source().asset->skeletonFile != m_run.target().asset->path &&
                              isHumanoidInput(m_run.source()) && isHumanoidInput(m_run.target());
    return isLikelyPair ? Suitability::Best : Suitability::Fallback;
}

Diagnostics RetargetWorkspace::getDiagnostics() const {
    Diagnostics all;
    if (m_run.state() == RetargetController::State::Failed) {
        all.push_back(makeError(m_run.error().code, {}, formatRetargetError(m_run.error()).toStdString()));
    }
    std::ranges::transform(m_navigator->collectDiagnostics(), std::back_inserter(all),
                           &retarget::RetargetDiagnostic::diagnostic);
    return all;
}

void RetargetWorkspace::handleDiagnosticClick(const Diagnostic& diagnostic) {
    m_navigator->navigateToDiagnostic(diagnostic);
}

ViewportContent RetargetWorkspace::buildContent() const {
    // Another panel may trigger a redraw before `m_run` is notified that a model was closed.
    if (m_run.hasStaleAssets()) {
        return {};
    }
    return m_alignment->isAligning() ? m_alignment->buildContent() : buildRetargetContent(context(), m_run, m_view);
}

TimelineSource RetargetWorkspace::getTimelineSource() const {
    TimelineSource source = m_run.getTimelineSource();
    if (m_alignment->isAligning() && m_run.getClipIndex() >= 0) {
        TimelineClip& alignedClip = source.clips[m_run.getClipIndex()];
        alignedClip.frameCount = animation::countFrames(m_alignment->getDuration(), alignedClip.framesPerSecond);
    }
    return source;
}

TimelineAnnotations RetargetWorkspace::getTimelineAnnotations() const {
    if (m_alignment->isAligning()) {
        return m_alignment->getTimelineAnnotations();
    }
    const retarget::RetargetedClip* clip = m_run.getTargetClip();
    return clip != nullptr ? createErrorCurves(clip->evaluation, m_view.metric, context().viewState.options().colors)
                           : TimelineAnnotations();
}

void RetargetWorkspace::handleAnnotationClick(const QString& id) {
    if (const std::optional<humanoid::Role> role = humanoid::parseRole(id.toStdString())) {
        m_navigator->selectTargetBone(*role);
    }
}

void RetargetWorkspace::previewDrag(const render::HandleDrag& drag) {
    m_alignment->moveHandle(drag, false);
}

void RetargetWorkspace::commitDrag(const render::HandleDrag& drag) {
    m_alignment->moveHandle(drag, true);
}

void RetargetWorkspace::cancelDrag(const QString& /*id*/) {
    m_alignment->showStoredGoal();
}

void RetargetWorkspace::showEvent(QShowEvent* event) {
    if (!event->spontaneous()) {
        m_run.setActive(true);
    }
}

void RetargetWorkspace::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) {
        m_run.setActive(false);
    }
}

bool RetargetWorkspace::openCustomSample() {
    const Result<FilePlan> plan = builtin::planRetargetSample(m_sampleDirectory);
    if (!writeSampleFiles(context(), plan)) {
        return true;
    }
    SampleLoader::loadSample(context(), [files = std::pair((*plan)[0].path, (*plan)[1].path)](SampleLoader& sample) {
        const AssetId source = sample.openModel(files.first);
        const AssetId target = sample.openModel(files.second);
        // Without other models the defaults apply, so the project stays unmodified.
        if (sample.hasOtherModels()) {
            sample.addEdit(operations::bindOperation(operations::setRetargetSettings, {.pair = {source, target}}));
        }
        return target;
    });
    return true;
}

void RetargetWorkspace::updatePanel() {
    using State = RetargetController::State;
    const State state = m_run.state();
    m_emptyState->setVisible(state == State::NeedsModels);
    m_useOneModel->setVisible(m_run.sourceId() != 0);
    m_form->setVisible(state != State::NeedsModels);
    m_fixMap->setVisible(state == State::Failed && m_run.error().code.starts_with("map."));
    if (state == State::Evaluated) {
        const auto [iconId, text] = summarizeRatings(*m_run.library());
        m_summary->setMessage(iconId, text);
    } else if (state == State::Failed) {
        m_summary->setMessage(IconId::Error, formatRetargetError(m_run.error()));
    } else if (state == State::Cancelled) {
        m_summary->setMessage(IconId::Info, tr("Evaluation was cancelled. Check starts it again."));
    } else {
        m_summary->setMessage(IconId::Info, tr("Evaluating the clips…"));
    }
    updateView();
}

void RetargetWorkspace::updateView() {
    m_view.metric = m_navigator->metric();
    if (isVisible()) {
        emit changed();
    }
}

}  // namespace rigtailor::ui::workspaces
