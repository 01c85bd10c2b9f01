#include "ui/workspaces/map/RolePane.h"

#include "ui/session/QtText.h"
#include "ui/workspaces/CheckBox.h"
#include "ui/workspaces/map/BonePicker.h"
#include "ui/workspaces/map/CandidateButton.h"
#include "ui/workspaces/map/RoleSymbol.h"

namespace rigtailor::ui::workspaces {

using namespace widgets;

RolePane::RolePane(MapEditor& editor)
    : m_editor(editor), m_revert(createIconButton("backToDetected", IconId::Back, tr("Revert to the detected bone"))),
      m_clear(createIconButton("clearRole", IconId::Close, tr("Leave this role unmapped"))),
      m_picker(new BonePicker(editor, this)) {
    m_title->setObjectName("roleTitle");
    m_state->setObjectName("roleState");
    m_bone->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_bone->setStyleSheet("text-align: left");
    m_bone->setToolTip(tr("Choose from all of the model's bones"));
    m_noCandidate->setAlignment(Qt::AlignTop);
    QCheckBox* mirror = createCheckBox("mirror", tr("Mirror"));
    mirror->setToolTip(tr("Make each change on the other side too"));

    auto* candidates = new QWidget;
    QVBoxLayout* list = createColumn(candidates, 0);
    list->setSpacing(3);
    for (int rank = 1; rank <= 3; ++rank) {
        CandidateButton* button = m_candidates.emplace_back(new CandidateButton(rank));
        list->addWidget(button);
        connect(button, &QAbstractButton::clicked, this,
                [this, rank] { m_editor.assignBone(m_editor.getCandidates()[rank - 1].bone); });
    }
    list->addWidget(m_noCandidate);
    list->addStretch();
    // A fixed height keeps the chart from moving under the pointer when the role changes.
    candidates->setFixedHeight(3 * m_candidates.front()->sizeHint().height() + 2 * list->spacing());

    QHBoxLayout* boneRow = createRow({m_bone, m_revert, m_clear}, 2);
    boneRow->setStretch(0, 1);
    QVBoxLayout* column = createColumn(this, 0);
    column->setSpacing(5);
    column->addLayout(createRow({m_title, m_state, nullptr, mirror}));
    column->addLayout(boneRow);
    column->addWidget(candidates);

    connect(m_bone, &QPushButton::clicked, this, &RolePane::showPicker);
    connect(m_revert, &QToolButton::clicked, &editor, &MapEditor::restoreDetectedBone);
    connect(m_clear, &QToolButton::clicked, this, [this] { m_editor.assignBone(noBone); });
    connect(mirror, &QCheckBox::toggled, &editor, &MapEditor::setMirroring);
    connect(&editor, &MapEditor::roleChanged, this, &RolePane::updatePanel);
}

void RolePane::showPicker() {
    m_picker->showPopup(*m_bone);
}

void RolePane::updatePanel() {
    if (!m_editor.hasModel()) {
        return;
    }
    const humanoid::Role role = m_editor.role();
    const bool hasBone = m_editor.map().hasRole(role);
    const auto name = hasBone ? toQString(m_editor.names().getDisplayName(m_editor.map()[role])) : tr("Choose a bone…");
    m_title->setText(toQString(humanoid::getRoleLabel(role)));
    m_state->setText(formatRoleState(m_editor.getRoleState(role)));
    m_bone->setText(' ' + escapeMenuText(fontMetrics().elidedText(name, Qt::ElideMiddle, width() - 104)));
    m_revert->setEnabled(m_editor.storedMap().overrides.contains(humanoid::getRoleName(role)));
    m_clear->setEnabled(hasBone);
    showCandidates();
}

void RolePane::showCandidates() {
    const std::vector<humanoid::BoneCandidate> candidates = m_editor.getCandidates();
    for (size_t index = 0; index < m_candidates.size(); ++index) {
        m_candidates[index]->setVisible(index < candidates.size());
        if (index < candidates.size()) {
            const auto& [bone, confidence, reason] = candidates[index];
            m_candidates[index]->setCandidate(toQString(m_editor.names().getDisplayName(bone)), toQString(reason),
                                              confidence, bone == m_editor.map()[m_editor.role()]);
        }
    }
    m_noCandidate->setVisible(candidates.empty());
    m_noCandidate->setText(tr("There is no bone to suggest. %1")
                               .arg(toQString(m_editor.resolvedMap().match.roles[m_editor.role()].selected.reason)));
}

}  // namespace rigtailor::ui::workspaces
