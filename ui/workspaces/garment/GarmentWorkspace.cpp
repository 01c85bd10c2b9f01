#include "ui/workspaces/garment/GarmentWorkspace.h"

#include "core/builtin/GarmentSample.h"
#include "ui/session/QtText.h"
#include "ui/widgets/EmptyState.h"
#include "ui/workspaces/CheckBox.h"
#include "ui/workspaces/ExportPanel.h"
#include "ui/workspaces/SampleLoader.h"
#include "ui/workspaces/garment/BodyPane.h"
#include "ui/workspaces/garment/ObjectsPane.h"
#include "ui/workspaces/garment/PartsPane.h"
#include "ui/workspaces/garment/RigidityBrush.h"

namespace rigtailor::ui::workspaces {
namespace {

using namespace widgets;

bool hasRigidityData(const Mesh& mesh) {
    std::vector<float> rigidities(mesh.positions.size());
    Diagnostics ignored;
    const garment::RigidSetting setting = garment::readRigidity(mesh, {}, rigidities, {}, ignored);
    return setting.source != garment::RigidSource::None || setting.hasAttribute;
}

}  // namespace

GarmentWorkspace::GarmentWorkspace(EditorContext& context, fs::path sampleDirectory)
    : Workspace(context, {"garment", tr("Garment"), tr("Fit clothes and armor to any shape of a body")}),
      m_sampleDirectory(std::move(sampleDirectory)), m_controller(context, this),
      m_emptyState(createEmptyState(context, IconId::Mesh, tr("Garment needs a body and a garment"),
                                    tr("Drop a skinned body, and the garments that were modeled on it."))),
      m_coloring(createComboBox("garmentColoring", tr("Color by"))),
      m_compareNonRigid(createCheckBox("compareNonRigid", tr("Compare with non-rigid"))),
      m_inpaints(createCheckBox("inpaint", tr("Smooth the weights of loose cloth"))),
      m_scalesOffsets(createCheckBox("scaleOffsets", tr("Scale the skin offset with body height"))),
      m_parts(new PartsPane(context, m_controller)), m_brush(new RigidityBrush(context, m_controller)),
      m_summary(new Notice("garmentSummary")), m_retry(createButton("garmentRetry", tr("Try Again"))),
      m_resolveAll(createButton("resolveAll", tr("Resolve All"))),
      m_export(new ExportPanel(context, ExportVerb::Export)), m_form(createForm()) {
    createColumn(this, 0, {m_emptyState, m_form});
    connect(&m_controller, &GarmentController::changed, this, &GarmentWorkspace::updatePanel);
    connect(&m_controller, &GarmentController::previewed, this, &Workspace::redrawRequested);
    connect(m_parts, &PartsPane::selectionChanged, this, &Workspace::redrawRequested);
    connect(m_brush, &RigidityBrush::radiusChanged, this, &Workspace::redrawRequested);
    connect(m_coloring, &QComboBox::currentIndexChanged, this, &Workspace::redrawRequested);
    connect(m_compareNonRigid, &QCheckBox::toggled, this, &Workspace::redrawRequested);
    connect(m_retry, &QPushButton::clicked, &m_controller, &GarmentController::retryJob);
    connect(m_resolveAll, &QPushButton::clicked, this, [this] { m_parts->resolvePenetration({}, false); });
    connect(m_export, &ExportPanel::exportRequested, this, &GarmentWorkspace::exportGarments);
    updatePanel();
}

QWidget* GarmentWorkspace::createForm() {
    m_coloring->addItems({tr("Part"), tr("Rigidity"), tr("Distortion"), tr("Poke-through"), tr("Material")});
    m_compareNonRigid->setChecked(true);
    m_compareNonRigid->setToolTip(tr("Also show the garments without rigid parts"));
    m_resolveAll->setToolTip(tr("Enlarge each penetrating part until it is no deeper than authored"));
    m_export->addModelFormats();
    m_export->addFormat({"SMD", "smd"});
    QTabWidget* tabs = createTabWidget("garmentPages");
    tabs->addTab(new ObjectsPane(context(), m_controller), tr("Objects"));
    tabs->addTab(m_parts, tr("Parts"));
    tabs->addTab(m_brush, tr("Paint"));
    tabs->addTab(createOptionsPage(), tr("Options"));
    connect(tabs, &QTabWidget::currentChanged, this, [this, tabs] {
        if (tabs->currentWidget() == m_brush) {
            m_coloring->setCurrentIndex(static_cast<int>(GarmentColoring::Rigidity));
        }
        emit redrawRequested();
    });

    auto* content = new QWidget;
    QVBoxLayout* form = createColumn(content);
    form->setContentsMargins(panelMargin, 6, panelMargin, 0);
    form->setSpacing(6);
    const auto addRow = [form](std::initializer_list<QWidget*> widgets, int stretchIndex) {
        QHBoxLayout* row = createRow(widgets);
        row->setStretch(stretchIndex, 1);
        form->addLayout(row);
    };
    form->addWidget(new BodyPane(context(), m_controller));
    addRow({createLabel(tr("Color by"), TextRole::Secondary), m_coloring, m_compareNonRigid}, 1);
    form->addWidget(tabs, 1);
    addRow({m_summary, m_retry, m_resolveAll}, 0);

    auto* footer = new QWidget;
    createColumn(footer, 0, {m_export})->setContentsMargins(panelMargin, 0, panelMargin, panelMargin);
    auto* panel = new QWidget;
    QVBoxLayout* column = createColumn(panel, 0);
    column->setSpacing(6);
    column->addWidget(createScrollArea(content), 1);
    column->addWidget(footer);
    return panel;
}

QWidget* GarmentWorkspace::createOptionsPage() {
    auto* page = new QWidget;
    const QString inpaintHelp = tr("Without this, a skirt follows the nearest leg and tears between the two.");
    const QString offsetHelp = tr("Without this, a garment is as loose on a child as on an adult.");
    QVBoxLayout* column = createColumn(page, 0,
                                       {m_inpaints, createParagraph(inpaintHelp, TextRole::Secondary), m_scalesOffsets,
                                        createParagraph(offsetHelp, TextRole::Secondary)});
    column->setContentsMargins(0, 6, 0, 0);
    column->addStretch();
    connect(m_inpaints, &QCheckBox::clicked, this,
            [this](bool isChecked) { m_controller.setOptions({.skipsInpainting = !isChecked}); });
    connect(m_scalesOffsets, &QCheckBox::clicked, this,
            [this](bool isChecked) { m_controller.setOptions({.scalesOffsets = isChecked}); });
    return page;
}

Suitability GarmentWorkspace::getSuitability(const Model& model) const {
    const Result<operations::GarmentSetup> setup = m_controller.resolveSetup();
    // A project with garment settings reopens in this workspace, even before its garments are loaded.
    const auto hasSettings = [](const ProjectModel& each) { return !each.garment.isEmpty(); };
    if (setup && setup->body && setup->body->asset->model.get() == &model &&
        std::ranges::any_of(context().document.project().models, hasSettings)) {
        return Suitability::Best;
    }
    if (setup && setup->body && !setup->garments.empty()) {
        const auto matchesModel = [&](const operations::SetupModel& each) { return each.asset->model.get() == &model; };
        const auto isGarmentAsset = [](const operations::SetupModel& each) {
            return each.asset->model->format == FileFormat::Mhclo ||
                   std::ranges::any_of(each.asset->model->meshes, hasRigidityData);
        };
        const bool isGarment = std::ranges::any_of(setup->garments, matchesModel);
        // Any other unskinned mesh may be a prop, so it does not trigger a workspace switch.
        if ((isGarment || matchesModel(*setup->body)) && std::ranges::any_of(setup->garments, isGarmentAsset)) {
            return Suitability::Best;
        }
        if (isGarment) {
            return Suitability::Good;
        }
    }
    return isVisible() ? Suitability::Fallback : Suitability::None;
}

/// Returns whether the comparison is displayed. It requires a rigid group; otherwise both variants are identical.
bool GarmentWorkspace::isComparisonVisible() const {
    return m_compareNonRigid->isChecked() && !m_controller.preview()->rigidity().groups.empty();
}

void GarmentWorkspace::addVariant(GarmentPreview::Variant variant, const std::vector<Affine3f>& modelFromBone,
                                  ViewportContent& content) const {
    const GarmentPreview& preview = *m_controller.preview();
    render::ModelInstance body = preview.createBodyInstance(modelFromBone);
    if (getColoring() == GarmentColoring::PokeThrough) {
        body.style = render::InstanceStyle::Ghost;  // Opaque skin would hide the penetrating vertices.
    }
    if (isComparisonVisible()) {
        body.caption = variant == GarmentPreview::Configured ? tr("With rigid parts") : tr("Non-rigid");
    }
    const ViewState& viewState = context().viewState;
    const operations::GarmentSetup& setup = m_controller.setup();
    if (const auto& bodyFile = setup.target ? setup.target : setup.body) {
        body.visibleMeshes = viewState.applyVisibilityOverrides(bodyFile->settings.path, body.model->meshes);
    }
    content.appendToRow(m_controller.bodyId(), std::move(body), preview.bounds());
    render::ModelInstance garments = preview.createGarmentInstance(variant, modelFromBone, getColoring());
    garments.worldFromModel = content.drawList.instances.back().worldFromModel;
    const garment::GarmentBinding& binding = preview.boundSetup()->binding;
    for (size_t file = 0; file < binding.files.size(); ++file) {
        const auto count =
            static_cast<size_t>(std::ranges::count(binding.objects, file, &garment::GarmentObject::file));
        const auto meshes = std::span(garments.model->meshes).subspan(garments.visibleMeshes.size(), count);
        const std::vector<bool> isVisible = viewState.applyVisibilityOverrides(binding.files[file], meshes);
        garments.visibleMeshes.insert(garments.visibleMeshes.end(), isVisible.begin(), isVisible.end());
    }
    content.addInstance(0, std::move(garments), preview.bounds());
}

ViewportContent GarmentWorkspace::buildContent() const {
    ViewportContent content;
    const GarmentPreview* preview = m_controller.preview();
    const AssetId body = m_controller.bodyId() != 0 ? m_controller.bodyId() : context().selection.model();
    if (!context().document.findModel(body)) {
        return content;
    }
    const ViewState& viewState = context().viewState;
    if (preview == nullptr) {
        content.addInstance(body, viewState.createPosedInstance(body), viewState.getBounds(body));
        return content;
    }
    auto pose = preview->computePose(context().playback.getClipIndex(body), context().playback.getSeconds(body));
    const Skeleton& skeleton = context().document.findModel(body)->skeleton;
    if (viewState.isInPlace() && skeleton.size() > 0) {
        const Vector3f rootOffset = viewState.createPosedInstance(body).modelFromBone[0].translation() -
                                    viewState.computePose(body)[0].translation;
        for (Affine3f& bone : pose) {
            bone.pretranslate(preview->heightRatio() * rootOffset);
        }
    }
    addVariant(GarmentPreview::Configured, pose, content);
    if (isComparisonVisible()) {
        addVariant(GarmentPreview::NonRigid, pose, content);
    }
    content.framingKey = "garments";
    content.drawList.legend = createGarmentLegend(getColoring(), preview->rigidity());
    if (const int group = m_parts->getSelectedGroup(); group >= 0) {
        const garment::RigidGroup& part = preview->rigidity().groups[group];
        const std::vector<Vector3f> posed = preview->skinGarments(GarmentPreview::Configured, pose);
        Eigen::AlignedBox3f box;
        for (const std::uint32_t vertex : part.vertices) {
            box.extend(posed[vertex]);
        }
        content.drawList.markers.push_back({box.center()});
        content.drawList.labels.push_back({box.center(), toQString(part.name)});
    }
    if (m_brush->isVisible()) {
        render::Brush& brush = content.drawList.brush.emplace(render::Brush{m_brush->getRadius()});
        for (int object = 0; object < std::ssize(preview->boundSetup()->binding.objects); ++object) {
            brush.targets.push_back({1, object});
        }
    }
    return content;
}

void GarmentWorkspace::addDab(const render::BrushDab& dab) {
    m_brush->addDab(dab);
}

void GarmentWorkspace::finishStroke() {
    m_brush->finishStroke();
}

void GarmentWorkspace::cancelStroke() {
    m_brush->cancelStroke();
}

void GarmentWorkspace::pickBone(AssetId model, BoneIndex bone) {
    if (model != 0) {
        Workspace::pickBone(model, bone);
    }
}

/// Selects the body, because the timeline plays the selected model's clips.
void GarmentWorkspace::selectBody() {
    if (m_controller.bodyId() != 0 && m_controller.bodyId() != context().selection.model()) {
        context().selection.select(m_controller.bodyId());
    }
}

void GarmentWorkspace::showEvent(QShowEvent* event) {
    if (!event->spontaneous()) {
        m_controller.setActive(true);
        selectBody();
    }
}

void GarmentWorkspace::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) {
        m_controller.setActive(false);
    }
}

bool GarmentWorkspace::openCustomSample() {
    const Result<FilePlan> plan = builtin::planGarmentSample(m_sampleDirectory);
    if (!writeSampleFiles(context(), plan)) {
        return true;
    }
    SampleLoader::loadSample(context(), [bodyFile = (*plan)[0].path, outfit = (*plan)[1].path](SampleLoader& sample) {
        const AssetId body = sample.openModel(bodyFile);
        sample.openModel(outfit);
        if (sample.hasOtherModels()) {
            sample.addEdit(operations::bindOperation(operations::setGarmentRole, {body, garment::GarmentRole::Body}));
        }
        return body;
    });
    return true;
}

void GarmentWorkspace::updatePanel() {
    const bool hasPair = context().document.project().models.size() > 1;
    m_emptyState->setVisible(!hasPair);
    m_form->setVisible(hasPair);
    m_inpaints->setChecked(m_controller.getParameters().options.inpaints);
    m_scalesOffsets->setChecked(m_controller.getParameters().options.scalesOffsets);
    m_export->button().setEnabled(m_controller.preview() != nullptr);
    updateSummary();
    if (isVisible()) {
        if (std::exchange(m_lastBodyId, m_controller.bodyId()) != m_controller.bodyId()) {
            selectBody();
        }
        emit changed();
    }
}

void GarmentWorkspace::updateSummary() {
    const std::optional<Diagnostic> error = m_controller.getError();
    const bool wasCancelled = error && error->code == "job.cancelled";
    const garment::FitMetrics* metrics = m_controller.getMetrics();
    const size_t count = metrics ? std::ranges::count_if(metrics->groups, &garment::GroupMetrics::isPenetrating) : 0;
    m_retry->setVisible(wasCancelled);
    m_resolveAll->setVisible(count > 0 && !error);
    if (wasCancelled) {
        m_summary->setMessage(IconId::Info, tr("Fitting was cancelled before it was complete."));
    } else if (error) {
        m_summary->setMessage(IconId::Error, toQString(error->message));
    } else if (m_controller.bodyId() == 0) {
        m_summary->setMessage(IconId::Info, tr("Choose the body."));
    } else if (m_controller.setup().garments.empty()) {
        m_summary->setMessage(IconId::Info, tr("Drop a garment, or enable a file in the list."));
    } else if (metrics == nullptr) {
        m_summary->setMessage(IconId::Info, tr("Fitting…"));
    } else if (count > 0) {
        m_summary->setMessage(IconId::Warning, formatCountLabel(count, tr("1 rigid part penetrates the body."),
                                                                tr("%L1 rigid parts penetrate the body.")));
    } else if (metrics->hasClothPenetration()) {
        const QString depth = formatQNumber(1000 * metrics->clothDepth, 0);
        m_summary->setMessage(IconId::Warning, tr("Cloth penetrates the body by up to %1 mm.").arg(depth));
    } else if (metrics->groups.empty()) {
        const QString text =
            tr("No part is rigid. Settings from Blender need its exporter's Custom Properties and Attributes.");
        m_summary->setMessage(IconId::Info, text);
    } else {
        m_summary->setMessage(IconId::Success, tr("No rigid part penetrates deeper than authored."));
    }
}

void GarmentWorkspace::exportGarments() {
    const QString file = suggestOutputPath(m_controller.setup().garments.front().settings.path,
                                           "_fitted." + m_export->format().extension);
    const auto bindFit = [](const ExportTarget& target) {
        return operations::bindOperation(
            operations::fitGarments,
            {.output = target.output, .isForced = target.isForced, .exportOptions = target.options});
    };
    const auto isListed = [](const Diagnostic& diagnostic) { return diagnostic.code.starts_with("garment."); };
    m_export->requestExport({bindFit, file, isListed});
}

}  // namespace rigtailor::ui::workspaces
