#include "ui/workspaces/map/MapWorkspace.h"

#include "core/base/Text.h"
#include "ui/session/QtText.h"
#include "ui/widgets/EmptyState.h"
#include "ui/workspaces/map/BodyChart.h"
#include "ui/workspaces/map/MapActions.h"
#include "ui/workspaces/map/MapContent.h"
#include "ui/workspaces/map/OverridePrompt.h"
#include "ui/workspaces/map/PoseSelector.h"
#include "ui/workspaces/map/RolePane.h"

namespace rigtailor::ui::workspaces {

using namespace humanoid;
using namespace widgets;

MapWorkspace::MapWorkspace(EditorContext& context, const fs::path& historyFile)
    : Workspace(context, {"map", tr("Bone Mapping"), tr("View and edit the mapping of bones to humanoid roles")}),
      m_editor(context, this),
      m_emptyState(createEmptyState(context, IconId::Character, tr("Bone Mapping needs a rig"),
                                    tr("Drop an FBX, glTF, VRM, BVH or Source model. RigTailor maps its bones to "
                                       "humanoid roles, and you can override the result."))),
      m_poses(new PoseSelector(context, m_editor)) {
    m_count->setObjectName("mappedCount");
    m_nextUnmapped->addAction({}, Qt::Key_N, m_nextUnmapped, &QPushButton::click);
    m_nextUnmapped->setToolTip(tr("Go to the next role that is missing, low-confidence or empty (N)"));
    QPushButton* port = createButton("mapToPort", tr("Port…"));
    port->setToolTip(tr("Convert this model to a Garry's Mod or Left 4 Dead 2 add-on"));
    connect(port, &QPushButton::clicked, this, [&context] { emit context.workspaceRequested("port"); });
    auto* rolePane = new RolePane(m_editor);
    const std::array titles{tr("Body"), tr("Head"), tr("Left hand"), tr("Right hand")};
    for (const ChartPage page : allChartPages) {
        auto* chart = new BodyChart(m_editor, page);
        m_pages->addTab(chart, titles[static_cast<size_t>(page)]);
        connect(chart, &BodyChart::pickerRequested, rolePane, &RolePane::showPicker);
    }

    auto* content = new QWidget;
    QVBoxLayout* form = createColumn(content);
    form->setContentsMargins(panelMargin, 6, panelMargin, panelMargin);
    form->setSpacing(5);
    form->addLayout(createRow({m_count, nullptr, m_nextUnmapped, port}));
    form->addWidget(m_summary);
    form->addWidget(new OverridePrompt(context.document, m_editor, historyFile));
    form->addWidget(m_pages, 1);
    form->addWidget(m_hint);
    form->addSpacing(3);
    form->addWidget(rolePane);
    form->addWidget(m_poses);
    form->addWidget(new MapActions(context, m_editor));
    m_form = createScrollArea(content);
    m_form->setMinimumWidth(content->minimumSizeHint().width());
    m_emptyState->setContentsMargins(QMargins() + panelMargin);
    createColumn(this, 0, {m_emptyState, m_form});

    connect(m_nextUnmapped, &QPushButton::clicked, this, [this] {
        m_editor.beginPicking(*m_editor.findNextUnmappedRole());
        m_pages->currentWidget()->setFocus();
    });
    connect(m_pages, &QTabWidget::tabBarClicked, this, &MapWorkspace::framePage);
    connect(m_cancel, &QAction::triggered, &m_editor, &MapEditor::endPicking);
    connect(m_poses, &PoseSelector::changed, this, &Workspace::changed);
    connect(&m_editor, &MapEditor::mapChanged, this, &MapWorkspace::updateSummary);
    connect(&m_editor, &MapEditor::roleChanged, this, &MapWorkspace::showCurrentRole);
    updateSummary();
    showCurrentRole();
}

Suitability MapWorkspace::getSuitability(const Model& model) const {
    return std::ranges::any_of(model.skeleton.bones, &Bone::isJoint) ? Suitability::Good : Suitability::None;
}

ViewportContent MapWorkspace::buildContent() const {
    return m_editor.hasModel() ? buildMapContent(m_editor, m_poses->createInstance(), context().viewState)
                               : ViewportContent();
}

QStringList MapWorkspace::getBoneAnnotations() const {
    QStringList annotations(m_editor.hasModel() ? m_editor.model().skeleton.size() : 0);
    for (const Role role : getAllRoles()) {
        if (m_editor.map().hasRole(role)) {
            QString& annotation = annotations[m_editor.map()[role]];
            const QString side = getSide(role) == Side::Left ? tr("L ") : tr("R ");
            annotation += annotation.isEmpty() ? "" : ", ";
            annotation += (getSide(role) == Side::Center ? QString() : side) + toQString(formatBodyPart(role));
        }
    }
    return annotations;
}

void MapWorkspace::pickBone(AssetId model, BoneIndex bone) {
    if (m_editor.isWaitingForBone() && model == m_editor.id() && bone != noBone) {
        m_editor.assignBone(bone);
    } else {
        m_editor.endPicking();
        Workspace::pickBone(model, bone);
    }
}

void MapWorkspace::framePage(int page) {
    constexpr std::array framedRoles{Role::Head, Role::LeftHand, Role::RightHand};
    if (page < 0) {
        return;
    }
    m_editor.endPicking();
    context().selection.select(m_editor.id(), page == 0 ? noBone : m_editor.map()[framedRoles.at(page - 1)]);
    emit framingRequested();
}

void MapWorkspace::updateSummary() {
    m_emptyState->setVisible(!m_editor.hasModel());
    m_form->setVisible(m_editor.hasModel());
    const operations::EffectiveMap& effective = m_editor.resolvedMap();
    m_count->setText(tr("%1 of %2 mapped").arg(effective.map.countMappedRoles()).arg(roleCount));
    m_nextUnmapped->setEnabled(m_editor.findNextUnmappedRole().has_value());

    std::map<RoleState, std::vector<std::string>> rolesByState;
    std::array<RoleState, allChartPages.size()> worstOnPage{};
    worstOnPage.fill(RoleState::Empty);
    for (const Role role : getAllRoles()) {
        const RoleState state = m_editor.getRoleState(role);
        rolesByState[state].push_back(formatRole(role));
        RoleState& worst = worstOnPage[static_cast<size_t>(findChartPage(role))];
        worst = std::min(worst, state);
    }
    const auto getStateIcon = [](RoleState state) {
        return state == RoleState::LowConfidence ? IconId::Warning : IconId::Error;
    };
    for (int page = 0; page < m_pages->count(); ++page) {
        const RoleState state = worstOnPage[page];
        m_pages->setTabIcon(page, state < RoleState::Empty ? createIcon(getStateIcon(state)) : QIcon());
    }
    const auto& [worst, roles] = *rolesByState.begin();
    if (!effective.isHumanoid() && effective.map.countMappedRoles() == 0) {
        m_summary->setMessage(IconId::Warning, tr("This is not a humanoid. You can map it manually."));
    } else if (worst < RoleState::Empty) {
        const std::array sentences{tr("Missing: %1."), tr("Invalid: %1."), tr("Complete, but check: %1.")};
        const QString& sentence = sentences[static_cast<size_t>(worst)];
        m_summary->setMessage(getStateIcon(worst), sentence.arg(toQString(formatList(roles, 4))));
    } else {
        m_summary->setMessage(IconId::Success, effective.match.isDeclared ? tr("Complete, from the file's own map.")
                                                                          : tr("Every required bone is mapped."));
    }
}

void MapWorkspace::showCurrentRole() {
    if (!findChartPosition(m_editor.role(), allChartPages[m_pages->currentIndex()])) {
        m_pages->setCurrentIndex(static_cast<int>(findChartPage(m_editor.role())));
    }
    m_cancel->setEnabled(m_editor.isWaitingForBone());
    m_hint->setText(m_editor.isWaitingForBone() ? tr("Click its bone or press Return. Esc cancels.")
                                                : tr("To remap a role, click it and then a bone."));
    m_hint->setStyleSheet(m_editor.isWaitingForBone() ? "color: palette(text); font-weight: bold" : "");
    emit changed();
}

}  // namespace rigtailor::ui::workspaces
