#pragma once

#include "ui/workspaces/Workspace.h"

#include <QAbstractButton>

namespace rigtailor::ui::shell {

/// One tab per workspace. Unlike `QTabBar`, it allows an empty selection, for the start page.
class WorkspaceTabs : public QWidget {
    Q_OBJECT
public:
    explicit WorkspaceTabs(const std::vector<workspaces::Workspace*>& workspaces);

    void setCurrentWorkspace(const workspaces::Workspace* workspace);

signals:
    void workspaceSelected(const QString& id);

private:
    std::map<const workspaces::Workspace*, QAbstractButton*> m_tabs;
};

}  // namespace rigtailor::ui::shell
