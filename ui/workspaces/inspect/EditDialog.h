#pragma once

#include "ui/widgets/Controls.h"
#include "ui/widgets/SettingsForm.h"
#include "ui/workspaces/inspect/RigEditor.h"

#include <QDialog>

namespace rigtailor::ui::workspaces {

/// Returns whether `edit` has a parameter that an `EditDialog` can change.
bool hasEditableParameters(const editing::Edit& edit);

/// A form for the parameters of one edit. It stays open and displays the error if the edit fails, and deletes itself
/// when it closes.
class EditDialog : public QDialog {
    Q_OBJECT
public:
    using OperationFactory = std::function<operations::Operation(const editing::Edit&)>;

    /// Apply runs the result of `createOperation`.
    EditDialog(RigEditor& editor, QWidget* parent, const QString& title, const editing::Edit& edit,
               OperationFactory createOperation);

private:
    void setSuggestions(const Model& model);
    void applyEdit();

    RigEditor& m_editor;
    OperationFactory m_createOperation;
    widgets::SettingsForm<editing::Edit>* m_form;
    widgets::Notice* m_error = new widgets::Notice("editError");
    QPushButton* m_apply = widgets::createPrimaryButton("applyEdit", tr("Apply"));
};

}  // namespace rigtailor::ui::workspaces
