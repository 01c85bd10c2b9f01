#include "ui/workspaces/port/PortWorkspace.h"

#include "core/source/port/JiggleChains.h"
#include "ui/session/QtText.h"
#include "ui/widgets/EmptyState.h"
#include "ui/workspaces/compile/CompilePanel.h"
#include "ui/workspaces/compile/StepButton.h"
#include "ui/workspaces/game/AppearancePane.h"
#include "ui/workspaces/game/SequencePane.h"
#include "ui/workspaces/port/PortFlexPage.h"
#include "ui/workspaces/port/PortJigglePage.h"
#include "ui/workspaces/port/PortMaterialPage.h"
#include "ui/workspaces/port/PortMeshPage.h"
#include "ui/workspaces/port/PortReportPage.h"
#include "ui/workspaces/port/PortSetupPage.h"
#include "ui/workspaces/port/PortSkinPage.h"

#include <QButtonGroup>
#include <QFocusEvent>
#include <QListView>
#include <QStackedWidget>

namespace rigtailor::ui::workspaces {

using namespace widgets;

PortWorkspace::PortWorkspace(EditorContext& context)
    : Workspace(context, {"port", tr("Port"), tr("Convert any humanoid to a Garry's Mod or Left 4 Dead 2 add-on")}),
      m_controller(context), m_sizeView(context, m_controller), m_preview(context),
      m_compile(new CompilePanel(context)) {
    m_emptyState = createEmptyState(
        context, IconId::Character, tr("Port needs a humanoid"),
        tr("Drop a VRM, PMX, FBX, glTF, QC or MDL. Port makes an add-on of it: a player model with first-person arms, "
           "jiggle bones, flexes and NPCs."));
    m_form = createForm();
    createColumn(this, panelMargin, {m_emptyState, m_form});

    connect(&m_controller, &PortController::changed, this, &PortWorkspace::updatePanel);
    connect(&m_controller, &PortController::ported, this, [this] { showPage(Report); });
    connect(&m_preview, &ModelPreview::changed, this, &Workspace::changed);
    connect(&m_preview, &ModelPreview::changed, this, &PortWorkspace::showEditedSkin);
    connect(m_view, &QComboBox::activated, this, &PortWorkspace::updatePanel);
    connect(m_compile, &CompilePanel::logRequested, this, [this] { showPage(Log); });
    connect(m_compile, &CompilePanel::changed, this, [this] {
        updateStatus();
        emit changed();
    });
    connect(m_openMap, &QPushButton::clicked, this, [&context] { emit context.workspaceRequested("map"); });
    connect(m_port, &QPushButton::clicked, this, [this] { startPort(false); });
    connect(m_replaceEdited, &QPushButton::clicked, this, [this] { startPort(true); });
    showPage(Setup);
    updatePanel();
}

QWidget* PortWorkspace::createPages() {
    auto* setup = new PortSetupPage(m_controller);
    auto* skins = new PortSkinPage(m_controller);
    auto* jiggle = new PortJigglePage(m_controller);
    auto* flexes = new PortFlexPage(m_controller);
    auto* preview = new QWidget;
    createColumn(preview, 0, {new SequencePane(m_preview), new AppearancePane(m_preview)})->addStretch();
    m_pages = new QStackedWidget;
    for (QWidget* page : std::initializer_list<QWidget*>{
             setup, new PortMeshPage(m_controller), new PortMaterialPage(m_controller), skins, jiggle, flexes, preview,
             new PortReportPage(context(), m_controller), m_compile}) {
        m_pages->addWidget(createScrollArea(page));
    }
    connect(setup, &PortSetupPage::stockHeightRequested, this, [this] {
        m_controller.editSettings(
            [this](source::PortSettings& settings) { settings.height = m_sizeView.getStockHeight(); });
    });
    connect(skins, &PortSkinPage::skinSelected, this, [this](int indexFromEnd) {
        m_editedSkinFromEnd = indexFromEnd;
        showEditedSkin();
    });
    connect(m_pages, &QStackedWidget::currentChanged, this, [this] { m_editedSkinFromEnd.reset(); });
    connect(jiggle, &PortJigglePage::previewed, this, &PortWorkspace::previewJiggleSettings);
    connect(flexes, &PortFlexPage::weightPreviewed, this, [this](const std::string& controller, double weight) {
        mdl::FlexValues values = m_preview.options().flexValues;
        values[controller] = weight;
        m_preview.setOption(&PreviewOptions::flexValues, std::move(values));
    });
    return m_pages;
}

QLayout* PortWorkspace::createPageButtons() {
    const std::array<std::pair<const char*, QString>, Log + 1> pages{{{"portSetupPage", tr("Setup")},
                                                                      {"portMeshPage", tr("Meshes")},
                                                                      {"portMaterialPage", tr("Materials")},
                                                                      {"portSkinPage", tr("Skins")},
                                                                      {"portJigglePage", tr("Jiggle")},
                                                                      {"portFlexPage", tr("Flexes")},
                                                                      {"portPreviewPage", tr("Preview")},
                                                                      {"portReportPage", tr("Report")},
                                                                      {"portLogPage", tr("Log")}}};
    m_pageButtons = new QButtonGroup(this);
    const std::array rows{createRow({}, 2), createRow({}, 2)};
    for (int page = Setup; page <= Log; ++page) {
        auto* button = new QToolButton;
        button->setObjectName(pages[page].first);
        button->setText(pages[page].second);
        button->setCheckable(true);
        button->setFocusPolicy(Qt::TabFocus);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        m_pageButtons->addButton(button, page);
        rows[page < Jiggle ? 0 : 1]->addWidget(button);
    }
    connect(m_pageButtons, &QButtonGroup::idClicked, m_pages, &QStackedWidget::setCurrentIndex);
    auto* column = new QVBoxLayout;
    column->setSpacing(2);
    column->addLayout(rows[0]);
    column->addLayout(rows[1]);
    return column;
}

QWidget* PortWorkspace::createForm() {
    m_view->addItems({tr("Player model"), tr("First person"), tr("Friendly NPC"), tr("Hostile NPC"),
                      tr("Size, beside the stock skeleton")});
    m_port->setShortcut(tr("Ctrl+G"));
    m_port->setToolTip(tr("Write the add-on's sources into the output directory (Ctrl+G)"));
    m_replaceEdited->setToolTip(tr("Port again and replace the edited files. A backup of each is kept"));
    configureStepButton(*m_port);
    configureStepButton(*m_replaceEdited);
    QWidget* pages = createPages();
    auto* form = new QWidget;
    QVBoxLayout* column = createColumn(form, 0);
    QHBoxLayout* viewRow = createRow({createLabel(tr("View")), m_view});
    viewRow->setStretch(1, 1);
    column->addLayout(viewRow);
    column->addLayout(createPageButtons());
    column->addWidget(pages, 1);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{m_status, m_openMap, m_replaceEdited, m_port, m_compile->footer()}) {
        column->addWidget(widget);
    }
    return form;
}

void PortWorkspace::showPage(Page page) {
    m_pageButtons->button(page)->setChecked(true);
    m_pages->setCurrentIndex(page);
}

void PortWorkspace::showEditedSkin() {
    if (const source::DisplayModel* display = m_preview.display(); display != nullptr && m_editedSkinFromEnd) {
        source::DisplayVariant variant = m_preview.options().variant;
        variant.skin = std::max<std::ptrdiff_t>(std::ssize(display->appearance.skins) - 1 - *m_editedSkinFromEnd, 0);
        m_preview.setOption(&PreviewOptions::variant, variant);
    }
}

void PortWorkspace::previewJiggleSettings(const std::map<std::string, source::JiggleChainSettings>& settingsByBone) {
    if (!m_preview.scene()) {
        return;
    }
    const source::GameModel& model = m_preview.scene()->model;
    std::vector<mdl::JiggleRule> rules = model.jiggleRules;
    for (mdl::JiggleRule& rule : rules) {
        source::applyJiggleSettings(rule, getSettingsEntry(settingsByBone, model.rig.bones[rule.bone].name));
    }
    m_preview.overrideJiggleRules(rules);
}

void PortWorkspace::showEvent(QShowEvent* /*event*/) {
    m_controller.setActive(true);
}

void PortWorkspace::hideEvent(QHideEvent* /*event*/) {
    m_controller.setActive(false);
}

void PortWorkspace::startPort(bool replacesEditedFiles) {
    // A field commits its text when it loses the focus, which a shortcut does not take, nor a click on some platforms.
    if (QWidget* field = window()->focusWidget(); isAncestorOf(field)) {
        for (const QEvent::Type type : {QEvent::FocusOut, QEvent::FocusIn}) {
            QFocusEvent event(type);
            QApplication::sendEvent(field, &event);
        }
    }
    m_controller.startPort(replacesEditedFiles);
}

Suitability PortWorkspace::getSuitability(const Model& model) const {
    // `Fallback` keeps this workspace active when a rig is dropped on it.
    return model.meshes.empty() || model.skeleton.bones.empty() ? Suitability::None : Suitability::Fallback;
}

bool PortWorkspace::isPreviewVisible() const {
    return m_view->currentIndex() != Size && m_controller.findPlan() != nullptr && m_preview.scene();
}

ViewportContent PortWorkspace::buildContent() const {
    if (!context().selectedModel()) {
        return {};
    }
    return isPreviewVisible() && m_preview.display() != nullptr ? m_preview.buildContent() : m_sizeView.buildContent();
}

TimelineSource PortWorkspace::getTimelineSource() const {
    return isPreviewVisible() ? m_preview.getTimelineSource() : TimelineSource();
}

Diagnostics PortWorkspace::getDiagnostics() const {
    Diagnostics all = m_controller.analysis().blockingErrors;
    if (const WrittenPort* written = m_controller.findWrittenPort()) {
        all.append_range(m_compile->diagnostics());
        all.append_range(written->diagnostics);
    } else if (!m_controller.planResult().wasCancelled) {
        all.append_range(m_controller.planResult().diagnostics);
    }
    if (const std::optional<Diagnostic> error = m_preview.findLoadError()) {
        all.push_back(makeWarning(error->code, error->location,
                                  tr("There is no preview. %1").arg(toQString(error->message)).toStdString()));
    }
    // A port repeats the model's diagnostics, which the window already lists.
    if (const std::shared_ptr<const Asset>& asset = m_controller.analysis().asset) {
        std::erase_if(all, [&](const Diagnostic& entry) {
            return std::ranges::contains(asset->diagnostics, entry.message, &Diagnostic::message);
        });
    }
    return all;
}

void PortWorkspace::handleDiagnosticClick(const Diagnostic& diagnostic) {
    if (m_compile->showDiagnosticSource(diagnostic)) {
        showPage(Log);
    }
}

fs::path PortWorkspace::getViewedQc(View view) const {
    const PlannedPort* port = m_controller.findPlan();
    if (port == nullptr) {
        return {};
    }
    const source::PortPaths& paths = port->plan.paths;
    return std::array{paths.qc, paths.armsQc, paths.friendlyNpcQc, paths.hostileNpcQc, paths.qc}[view];
}

void PortWorkspace::updatePanel() {
    const bool hasModel = m_controller.findModel() != nullptr;
    m_emptyState->setVisible(!hasModel);
    m_form->setVisible(hasModel);
    if (hasModel) {
        m_sizeView.updateStockModel();
    }
    updatePreview();
    updateSteps();
    emit changed();
}

void PortWorkspace::updatePreview() {
    const PlannedPort* port = m_controller.findPlan();
    for (const View view : {FirstPerson, FriendlyNpc, HostileNpc}) {
        const bool isMissing = getViewedQc(view).empty();
        static_cast<QListView*>(m_view->view())->setRowHidden(view, isMissing);
        if (isMissing && m_view->currentIndex() == view) {
            m_view->setCurrentIndex(Player);
        }
    }
    m_preview.setSource(port == nullptr ? PreviewSource()
                                        : PreviewSource{.path = getViewedQc(static_cast<View>(m_view->currentIndex())),
                                                        .files = port->files});
}

void PortWorkspace::updateSteps() {
    const Diagnostics& blockingErrors = m_controller.analysis().blockingErrors;
    const WrittenPort* written = m_controller.findWrittenPort();
    const bool canCompile = written != nullptr && !hasErrors(written->diagnostics) && !m_controller.isPorting();
    const bool hasKeptFiles = written != nullptr && !written->keptFiles.empty();
    if (canCompile) {
        const source::PortPaths& paths = written->plan.paths;
        std::set<fs::path> sources(std::from_range, paths.listQcs());
        sources.insert(paths.customInclude);
        m_compile->setRequest(
            {.qcs = paths.listQcs(), .addonDirectory = paths.qc.parent_path() / "addon", .name = written->plan.name},
            std::move(sources));
    } else {
        m_compile->setRequest({});
    }
    m_compile->footer()->setVisible(canCompile);
    m_pages->setEnabled(blockingErrors.empty());
    m_openMap->setVisible(!blockingErrors.empty() && blockingErrors.front().code.starts_with("map."));
    m_replaceEdited->setVisible(hasKeptFiles);
    m_replaceEdited->setEnabled(!m_controller.isPorting());
    m_port->setEnabled(blockingErrors.empty() && !m_controller.isPorting());
    m_port->setText(written != nullptr ? tr("Port Again") : tr("Port"));
    markNextStep(*m_port, written == nullptr && blockingErrors.empty());
    markNextStep(*m_replaceEdited, hasKeptFiles && !canCompile);
    updateStatus();
}

void PortWorkspace::updateStatus() {
    const auto [icon, text] = describeStatus();
    m_status->setMessage(icon, m_compile->hasStatus() ? QString() : text);
}

std::pair<IconId, QString> PortWorkspace::describeStatus() const {
    const PortAnalysis& input = m_controller.analysis();
    if (!input.missingRoles.isEmpty()) {
        return {IconId::Error, tr("The map has no bone for: %1. Choose them in Bone Mapping, then come back.")
                                   .arg(input.missingRoles.join(", "))};
    }
    if (!input.blockingErrors.empty()) {
        const Diagnostic& error = input.blockingErrors.front();
        return {IconId::Error, error.code == "map.not-humanoid"
                                   ? tr("This is not a humanoid, so it cannot be a player model. If it is one after "
                                        "all, choose its bones in Bone Mapping.")
                                   : toQString(error.message)};
    }
    if (m_controller.isPorting()) {
        return {IconId::Info, tr("Porting…")};
    }
    if (const WrittenPort* written = m_controller.findWrittenPort()) {
        if (hasErrors(written->diagnostics)) {
            return {IconId::Error, written->keptFiles.empty()
                                       ? tr("Do not compile yet: fix the errors under Diagnostics.")
                                       : tr("Do not compile yet: your edited files do not match the new port.")};
        }
        return {IconId::Success,
                tr("Ported into %1. Next, compile it.").arg(formatFileName(written->plan.paths.qc.parent_path()))};
    }
    const operations::OperationResult& result = m_controller.planResult();
    if (!m_controller.isPlanning() && result.isError() && !result.wasCancelled) {
        return {IconId::Error, toQString(result.diagnostics.back().message)};
    }
    const double height = m_controller.getSelectedHeight();
    if (!m_controller.options().height && height != m_controller.getOriginalHeight()) {
        return {IconId::Info, toQString(source::describeHeightNormalization(m_controller.getOriginalHeight()))};
    }
    if (!source::isNearHullHeight(height)) {
        return {IconId::Warning, tr("Players are about 72 units tall, and the animations are made for that. Click "
                                    "Stock Size in Setup, unless you mean this height.")};
    }
    return m_controller.isPlanning()
               ? std::pair(IconId::Info, tr("Updating the preview…"))
               : std::pair(IconId::Success, tr("Ready. Nothing is written until you click Port."));
}

}  // namespace rigtailor::ui::workspaces
