#include "ui/workspaces/proportions/ProportionsWorkspace.h"

#include "ui/session/QtText.h"
#include "ui/widgets/ChangeReview.h"
#include "ui/widgets/EmptyState.h"
#include "ui/workspaces/proportions/ReferencePicker.h"

namespace rigtailor::ui::workspaces {

using namespace widgets;
using source::TrickState;

ProportionsWorkspace::ProportionsWorkspace(EditorContext& context)
    : Workspace(context, {"proportions", tr("Proportions"),
                          tr("Keep a Source model's own shape under stock animations, then compile and install it")}),
      m_analysis(context), m_preview(context), m_batch(new BatchPage(context)),
      m_clips(new GameClips(context, m_preview)), m_game(new GamePane(m_preview)), m_bones(new LengthTable(context)),
      m_output(new OutputPane(context)), m_compile(new CompilePanel(context)),
      m_backToBatch(createButton("backToBatch", tr("Back to the QC List"), createIcon(IconId::Directory))) {
    m_batch->setParent(this);
    m_batch->hide();
    m_emptyState = createEmptyState(
        context, IconId::Ruler, tr("Proportions needs a QC"),
        tr("Drop the QC that compiles your model, or a directory of QCs. You get the files that keep its own shape "
           "under the game's animations. For an FBX, glTF or VRM, use Port."));
    m_form = createForm();
    createColumn(this, panelMargin, {m_backToBatch, m_emptyState, m_form});

    connect(&m_analysis, &TrickDryRun::changed, this, &ProportionsWorkspace::updatePanel);
    connect(&m_preview, &GamePreview::changed, this, &ProportionsWorkspace::refreshPreview);
    connect(m_game, &GamePane::optionsChanged, this, &Workspace::changed);
    connect(m_compile, &CompilePanel::logRequested, this, [this] { m_tabs->setCurrentWidget(m_compile); });
    connect(m_compile, &CompilePanel::changed, this, &ProportionsWorkspace::refreshPreview);
    context.connectRefresh(this, &ProportionsWorkspace::updateCompileRequest);
    context.connectRefresh(this, &ProportionsWorkspace::selectPanel);
    connect(&context.document, &Document::changed, this, &ProportionsWorkspace::updateStatus);
    connect(&context.diagnostics, &ModelDiagnostics::changed, this, &ProportionsWorkspace::updateStatus);
    connect(m_buttons, &TrickButtons::generateRequested, this, [this] { startGeneration(false); });
    connect(m_buttons, &TrickButtons::patchRequested, this, &ProportionsWorkspace::previewPatch);
    connect(m_batch, &BatchPage::resultsChanged, this, [this] { setBatchVisible(true); });
    connect(m_batch, &BatchPage::closeRequested, this, [this] { setBatchVisible(false); });
    connect(&context.selection, &Selection::changed, m_batch, [this] {
        if (m_isBatchVisible) {
            setBatchVisible(false);
        }
    });
    connect(m_backToBatch, &QPushButton::clicked, m_batch, &BatchPage::rescanDirectory);
    updatePanel();
}

QWidget* ProportionsWorkspace::createForm() {
    m_tabs->addTab(createScrollArea(m_game), tr("In the game"));
    m_tabs->addTab(m_bones, tr("Bones"));
    m_tabs->addTab(m_output, tr("QC lines"));
    m_tabs->addTab(m_compile, tr("Compile"));
    auto* form = new QWidget;
    m_reference = new ReferencePicker(context(), m_analysis);
    QVBoxLayout* column = createColumn(form, 0, {m_reference, m_clips});
    column->addWidget(m_tabs, 1);
    column->addSpacing(2);
    column->addWidget(m_status);
    column->addSpacing(2);
    column->addWidget(m_buttons);
    column->addWidget(m_compile->footer());
    return form;
}

Suitability ProportionsWorkspace::getSuitability(const Model& model) const {
    const bool hasArms =
        model.skeleton.find("ValveBiped.Bip01_R_Hand") && model.skeleton.find("ValveBiped.Bip01_L_Forearm");
    const bool isCompiledBiped = model.format == FileFormat::Mdl && !model.meshes.empty() &&
                                 (hasArms || model.skeleton.find("ValveBiped.Bip01_Pelvis"));
    // The result of Compile opens here whatever its skeleton, so that Install stays available.
    const bool isCompileResult =
        std::ranges::any_of(context().document.project().models, [&](const ProjectModel& each) {
            return m_compile->isCompiledModel(each.path) && context().document.findModel(each.id).get() == &model;
        });
    return model.format == FileFormat::Qc || isCompiledBiped || isCompileResult ? Suitability::Best : Suitability::None;
}

ViewportContent ProportionsWorkspace::buildContent() const {
    ViewportContent content;
    const AssetId id = context().selection.model();
    if (!context().selectedModel()) {
        return content;
    }
    render::ModelInstance instance = context().viewState.createBindInstance(id);
    if (const auto& scene = m_preview.scene(); scene && id == m_preview.model()) {
        const auto matchesScene = [&](const render::ModelInstance& candidate) {
            return candidate.model && candidate.model->skeleton.size() == std::ssize(scene->model.rig.bones);
        };
        if (matchesScene(instance)) {
            m_lastInstance = instance;
        }
        if (matchesScene(m_lastInstance)) {
            const int frame = m_clips->getFrameIndex();
            return buildGameContent(m_preview, m_lastInstance, m_clips->clip(), frame, m_game->options());
        }
    }
    content.addInstance(id, std::move(instance), context().viewState.getBounds(id));
    return content;
}

Diagnostics ProportionsWorkspace::getDiagnostics() const {
    Diagnostics all = m_analysis.result().wasCancelled ? Diagnostics() : m_analysis.result().diagnostics;
    if (m_preview.scene()) {
        all.append_range(m_preview.scene()->diagnostics);
    } else if (const auto error = m_preview.findLoadError(); error && m_analysis.qcId() != 0 && !hasErrors(all)) {
        const QString message = tr("There is no preview. %1").arg(toQString(error->message));
        all.push_back(makeWarning(error->code, error->location, message.toStdString()));
    }
    if (!m_compile->footer()->isHidden()) {
        all.append_range(m_compile->diagnostics());
    }
    return all;
}

void ProportionsWorkspace::handleDiagnosticClick(const Diagnostic& diagnostic) {
    if (m_compile->showDiagnosticSource(diagnostic)) {
        m_tabs->setCurrentWidget(m_compile);
    }
}

bool ProportionsWorkspace::openDirectory(const QString& directory) {
    m_batch->scanDirectory(directory);
    return true;
}

void ProportionsWorkspace::setBatchVisible(bool isVisible) {
    m_isBatchVisible = isVisible;
    updatePanel();
}

void ProportionsWorkspace::updatePanel() {
    const bool canGenerate = m_analysis.plan() != nullptr;
    if (!canGenerate || !(m_analysis.isRunning() || m_analysis.areFilesUnchanged(m_analysis.plan()->existing))) {
        m_written.clear();
    }
    m_backToBatch->setVisible(m_batch->hasDirectory());
    m_bones->setPlan(m_analysis.plan());
    if (!canGenerate && (m_analysis.qcId() == 0 || m_tabs->currentWidget() != m_compile)) {
        m_tabs->setCurrentIndex(0);
    }
    m_tabs->setTabEnabled(m_tabs->indexOf(m_bones), canGenerate);
    m_tabs->setTabEnabled(m_tabs->indexOf(m_output), canGenerate);
    refreshPreview();
}

void ProportionsWorkspace::selectPanel() {
    m_emptyState->setVisible(m_preview.model() == 0);
    m_form->setVisible(m_preview.model() != 0);
}

void ProportionsWorkspace::updateCompileRequest() {
    // The request stays while another model is selected, so that the compiled model can be viewed and then installed.
    const auto asset = context().document.findAsset(context().selection.model());
    if (asset && asset->model->format == FileFormat::Qc && std::exchange(m_requestedQc, asset) != asset) {
        m_compile->setRequest({.qcs = {asset->path}}, asset->sourcePaths);
    }
}

void ProportionsWorkspace::refreshPreview() {
    const bool isQc = m_analysis.qcId() != 0;
    selectPanel();
    m_reference->setVisible(isQc);
    m_tabs->tabBar()->setVisible(isQc);
    const bool canGenerate = m_analysis.plan() != nullptr;
    m_buttons->setVisible(isQc);
    const bool isEnabled = !m_analysis.hasFailed();
    m_buttons->setActionsEnabled(isEnabled, canGenerate ? getTrickState() != TrickState::Current : isEnabled);
    // Once the user has compiled, the skipped steps are not suggested again until a source file changes.
    const TrickStep step = m_compile->hasStatus() ? TrickStep::Compile : getNextStep();
    m_buttons->setNextStep(step);
    m_compile->setLeading(step == TrickStep::Compile);
    const bool showsCompile = isQc || m_compile->isCompiledModel(context().document.getModelPath(m_preview.model()));
    m_compile->footer()->setVisible(showsCompile);
    m_isCompileStatusVisible = showsCompile && m_compile->hasStatus();
    if (canGenerate) {
        const auto qcDirectory = context().document.getModelPath(m_analysis.qcId()).parent_path();
        m_output->setPlan(m_analysis, getTrickState(), m_written, qcDirectory);
    }
    updateStatus();
    emit changed();
}

TrickState ProportionsWorkspace::getTrickState() const {
    const TrickState state = m_analysis.plan()->existing;
    const std::optional<source::LockWeights> locks = m_preview.tuning().footLocks;
    const bool areLocksMissing =
        locks && m_preview.scene() && locks != source::getCurrentTuning(m_preview.scene()->model).footLocks;
    return state == TrickState::Current && areLocksMissing ? TrickState::Other : state;
}

bool ProportionsWorkspace::areFilesWritten() const {
    return !m_written.empty() || m_analysis.areFilesUnchanged(m_analysis.plan()->existing);
}

bool ProportionsWorkspace::isTrickUnnecessary() const {
    return m_analysis.result().exitStatus == operations::ExitStatus::Success && getTrickState() == TrickState::None &&
           std::ranges::none_of(m_analysis.plan()->matched, isBoneMoved);
}

bool ProportionsWorkspace::hasPatchRisk() const {
    return !m_analysis.plan()->patchRisks.empty() && getTrickState() != TrickState::Current;
}

bool ProportionsWorkspace::keepsExistingTrick() const {
    const source::TrickTuning tuning = m_preview.tuning();
    return getTrickState() == TrickState::Other && m_preview.hasCorrectTrick() && m_written.empty() &&
           !tuning.heightOffset && !tuning.footLocks;
}

TrickStep ProportionsWorkspace::getNextStep() const {
    if (m_analysis.plan() == nullptr) {
        return TrickStep::Generate;
    }
    if (keepsExistingTrick() || m_preview.isFirstPersonArms()) {
        return TrickStep::Compile;
    }
    if (hasPatchRisk()) {
        return TrickStep::None;
    }
    if (!areFilesWritten()) {
        return isTrickUnnecessary() ? TrickStep::Compile : TrickStep::Generate;
    }
    return getTrickState() == TrickState::Current ? TrickStep::Compile : TrickStep::Patch;
}

ProportionsWorkspace::StatusMessage ProportionsWorkspace::describeCompiledStatus() const {
    if (m_preview.isFirstPersonArms()) {
        return {IconId::Info, tr("First-person arms take their bones from the weapon, and need no trick.")};
    }
    if (const auto& scene = m_preview.scene()) {
        const QString text = scene->model.rig.tricks.empty()
                                 ? tr("This compiled model has no trick, and plays on %1. To add one, open its QC.")
                             : m_preview.hasCorrectTrick()
                                 ? tr("This compiled model has a correct trick, and plays on %1.")
                                 : tr("This compiled model has a trick, and plays on %1. To change it, open its QC.");
        return {IconId::Info, text.arg(toQString(scene->model.reference.label))};
    }
    if (const auto loadError = m_preview.findLoadError()) {
        return {IconId::Error, tr("There is no preview. %1").arg(toQString(loadError->message))};
    }
    return {IconId::Info, tr("Preparing the preview…")};
}

ProportionsWorkspace::StatusMessage ProportionsWorkspace::describeQcStatus() const {
    const operations::OperationResult& result = m_analysis.result();
    const source::TrickPlan* plan = m_analysis.plan();
    if (m_analysis.hasFailed()) {
        return {IconId::Error, tr("No trick can be made. %1").arg(toQString(result.diagnostics.back().message))};
    }
    if (plan == nullptr) {
        return {IconId::Info,
                m_analysis.isRunning() ? tr("Comparing the skeletons…") : tr("The comparison was cancelled.")};
    }
    const bool isOnDisk = areFilesWritten();
    if (result.exitStatus == operations::ExitStatus::Failure) {
        return {IconId::Error, isOnDisk ? tr("The files are written, but the model will not look right in the "
                                             "game until the errors under Diagnostics are fixed.")
                                        : tr("The trick cannot be right for this model until the errors under "
                                             "Diagnostics are fixed. You can still generate the files.")};
    }
    if (m_preview.isFirstPersonArms() && m_written.empty()) {
        return {IconId::Success, tr("First-person arms need no trick. Next, compile the model.")};
    }
    if (keepsExistingTrick()) {
        return {IconId::Success, tr("The QC's proportion trick is correct. Next, compile the model.")};
    }
    if (hasPatchRisk()) {
        return {IconId::Warning, tr("A patch may give a wrong model. %1").arg(toQString(plan->patchRisks[0].message))};
    }
    if (getTrickState() == TrickState::Current) {
        const QString text = tr("The QC has the trick's lines, but its files are missing or out of date.");
        return isOnDisk ? describeFinishedStatus() : StatusMessage(IconId::Warning, text);
    }
    if (isOnDisk || isTrickUnnecessary()) {
        return {IconId::Success, isOnDisk
                                     ? tr("The files are written. Next, patch the QC.")
                                     : tr("This model has the reference's own proportions, so it needs no trick.")};
    }
    return {IconId::Info, getTrickState() == TrickState::Other
                              ? tr("The QC has a proportion trick already. Generate writes new files, and "
                                   "Patch QC replaces the old lines.")
                              : tr("Generate writes three files into the QC's directory.")};
}

ProportionsWorkspace::StatusMessage ProportionsWorkspace::describeFinishedStatus() const {
    Diagnostics all = context().diagnostics.getDiagnostics(m_analysis.qcId());
    all.append_range(getDiagnostics());
    if (hasErrors(all)) {
        return {IconId::Error, tr("The trick is applied, but fix the errors under Diagnostics before you compile.")};
    }
    if (std::ranges::contains(all, Severity::Warning, &Diagnostic::severity)) {
        return {IconId::Warning,
                tr("The trick is up to date. Read the warnings under Diagnostics before you compile.")};
    }
    return {IconId::Success, tr("The files and the QC are up to date. Next, compile the model.")};
}

void ProportionsWorkspace::updateStatus() {
    const auto [icon, text] = m_analysis.qcId() == 0 ? describeCompiledStatus() : describeQcStatus();
    m_status->setMessage(icon, m_isCompileStatusVisible ? QString() : text);
}

void ProportionsWorkspace::startGeneration(bool patchesQc, bool isForced) {
    const AssetId qc = m_analysis.qcId();
    const QString name = formatFileName(context().document.getModelPath(qc));
    const auto handleResult = [=, this](const operations::OperationResult& result) {
        const QString errorTitle = patchesQc ? tr("%1 was not patched") : tr("Nothing was generated for %1");
        if (context().reportError(errorTitle.arg(name), result)) {
            return;
        }
        const auto patched =
            std::ranges::find(result.writtenFiles, context().document.getModelPath(qc), &WrittenFile::path);
        emit context().statusPosted(
            patched != result.writtenFiles.end() && !patched -> backup.empty()
                ? tr("Patched %1. The old file is kept beside it as %2.").arg(name, formatFileName(patched->backup))
                : (patchesQc ? tr("Patched %1.") : tr("Generated the files for %1.")).arg(name));
        if (qc != m_analysis.qcId()) {
            return;
        }
        m_written = result.writtenFiles;
        m_tabs->setCurrentWidget(m_output);
        m_analysis.restartDryRun();
        context().document.reloadModel(qc);  // The diagnostics and the existing trick depend on the new files.
    };
    context().document.start(tr("Generating for %1").arg(name), operations::generateTrick,
                             {.assetId = qc, .patchesQc = patchesQc, .isForced = isForced}, this, handleResult);
}

void ProportionsWorkspace::previewPatch() {
    const AssetId qc = m_analysis.qcId();
    const auto patch = [qc](operations::Context& operationContext, bool isDryRun, bool isForced) {
        return operations::generateTrick(operationContext,
                                         {.assetId = qc, .patchesQc = true, .isForced = isForced, .isDryRun = isDryRun})
            .transform([](const source::TrickPlan& plan) { return plan.diff; });
    };
    reviewChange(context(), this, qc, patch, [this](bool isForced) { startGeneration(true, isForced); });
}

}  // namespace rigtailor::ui::workspaces
