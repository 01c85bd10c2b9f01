#include "ui/shell/WorkspaceTabs.h"

#include "ui/widgets/Controls.h"

#include <QShortcut>

namespace rigtailor::ui::shell {

WorkspaceTabs::WorkspaceTabs(const std::vector<workspaces::Workspace*>& workspaces) {
    QHBoxLayout* row = widgets::createRow({}, 2);
    for (const workspaces::Workspace* workspace : workspaces) {
        const workspaces::Workspace::Identity& identity = workspace->identity();
        const QKeySequence keys(QString("Alt+%1").arg(m_tabs.size() + 1));
        auto* tab = new QToolButton;
        tab->setObjectName(identity.id + "Tab");
        tab->setProperty("role", "tab");
        tab->setText(identity.title);
        tab->setToolTip(tr("%1 (%2)").arg(identity.summary, keys.toString(QKeySequence::NativeText)));
        tab->setCheckable(true);
        connect(tab, &QToolButton::clicked, this, [this, id = identity.id] { emit workspaceSelected(id); });
        connect(new QShortcut(keys, this), &QShortcut::activated, tab, &QToolButton::click);
        row->addWidget(tab);
        m_tabs[workspace] = tab;
    }
    setLayout(row);
}

void WorkspaceTabs::setCurrentWorkspace(const workspaces::Workspace* workspace) {
    for (const auto& [item, tab] : m_tabs) {
        tab->setChecked(item == workspace);
    }
}

}  // namespace rigtailor::ui::shell
