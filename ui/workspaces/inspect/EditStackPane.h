#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/inspect/RigEditor.h"

#include <QMenu>

namespace rigtailor::ui::workspaces {

/// Lists the selected model's edits with their status, and enables, reorders, changes, removes, saves and loads them.
class EditStackPane : public QWidget {
    Q_OBJECT
public:
    explicit EditStackPane(RigEditor& editor);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QToolButton* createFileButton();
    void updateRows();
    void updateControls();
    std::vector<int> listSelectedRows() const;

    /// Returns `operation`, preceded by a check that a queued operation has not moved the edits of `rows`.
    operations::Operation guardRows(const std::vector<int>& rows, operations::Operation operation) const;
    void enableRow(int row, bool isEnabled);
    void moveSelectedRow(int offset);
    void removeSelectedRows();
    void editSelectedRow();
    void saveStack();
    void loadStack(bool replacesStack);

    RigEditor& m_editor;
    EditorContext& m_context;
    AssetId m_model = 0;
    editing::EditStack m_edits;
    std::vector<editing::EditStatus> m_statuses;
    QTreeWidget* m_list = widgets::createTreeWidget("editStack", {tr("Edit"), tr("Status")});
    QLabel* m_hint =
        widgets::createParagraph(tr("No edits. The source file is never changed."), widgets::TextRole::Secondary);
    widgets::Notice* m_reason = new widgets::Notice("editReason");
    QToolButton* m_moveUp = widgets::createIconButton("moveEditUp", widgets::IconId::Expanded, tr("Apply earlier"));
    QToolButton* m_moveDown = widgets::createIconButton("moveEditDown", widgets::IconId::Expanded, tr("Apply later"));
    QToolButton* m_edit =
        widgets::createIconButton("changeEdit", widgets::IconId::Patch, tr("Change the parameters (double-click)"));
    QToolButton* m_remove = widgets::createIconButton("removeEdit", widgets::IconId::Close, tr("Remove the edit"));
    QList<QAction*> m_nonEmptyActions;  ///< Enabled only if the stack has an edit.
};

}  // namespace rigtailor::ui::workspaces
