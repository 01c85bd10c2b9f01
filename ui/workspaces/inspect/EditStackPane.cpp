#include "ui/workspaces/inspect/EditStackPane.h"

#include "core/operations/rig/RigOperations.h"
#include "ui/session/QtText.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/workspaces/Exporting.h"
#include "ui/workspaces/inspect/DirectoryEditing.h"
#include "ui/workspaces/inspect/EditDialog.h"

#include <QFileDialog>
#include <QKeyEvent>

namespace rigtailor::ui::workspaces {
namespace {

QString joinEditMessages(const editing::EditStatus& status) {
    QStringList messages;
    for (const Diagnostic& diagnostic : status.diagnostics) {
        messages << toQString(diagnostic.message);
    }
    return messages.join('\n');
}

void fillEditRow(QTreeWidgetItem& item, const editing::Edit& edit, const editing::EditStatus& status) {
    using enum editing::EditState;
    using widgets::IconId;
    const bool hasMessages = !status.diagnostics.empty();
    item.setText(0, toQString(editing::formatEditLabel(edit)));
    item.setToolTip(0, widgets::escapeToolTip(item.text(0)));
    item.setCheckState(0, edit.isEnabled ? Qt::Checked : Qt::Unchecked);
    item.setToolTip(1, widgets::escapeToolTip(joinEditMessages(status)));
    if (status.state == Applied) {
        item.setText(1, EditStackPane::tr("Applied"));
        item.setIcon(1, widgets::createIcon(hasMessages ? IconId::Warning : IconId::Success));
    } else if (status.state == Disabled) {
        item.setText(1, EditStackPane::tr("Disabled"));
        item.setIcon(1, {});
    } else {
        item.setText(1, EditStackPane::tr("Not applicable"));
        item.setIcon(1, widgets::createIcon(IconId::Error));
    }
}

}  // namespace

EditStackPane::EditStackPane(RigEditor& editor) : m_editor(editor), m_context(editor.context()) {
    m_list->setAccessibleName(tr("Edit stack"));
    m_list->setHeaderHidden(true);
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->setFixedHeight(7 * fontMetrics().height());
    m_list->installEventFilter(this);
    m_moveUp->setArrowType(Qt::UpArrow);
    m_moveDown->setArrowType(Qt::DownArrow);
    QVBoxLayout* column = widgets::createColumn(this, 0);
    column->setSpacing(4);
    column->addLayout(widgets::createRow({widgets::createLabel(tr("Edits"), widgets::TextRole::Heading), nullptr,
                                          m_moveUp, m_moveDown, m_edit, m_remove, createFileButton()},
                                         0));
    for (QWidget* child : std::initializer_list<QWidget*>{m_hint, m_list, m_reason}) {
        column->addWidget(child);
    }

    connect(m_moveUp, &QToolButton::clicked, this, [this] { moveSelectedRow(-1); });
    connect(m_moveDown, &QToolButton::clicked, this, [this] { moveSelectedRow(1); });
    connect(m_edit, &QToolButton::clicked, this, &EditStackPane::editSelectedRow);
    connect(m_remove, &QToolButton::clicked, this, &EditStackPane::removeSelectedRows);
    connect(m_list, &QTreeWidget::itemDoubleClicked, this, &EditStackPane::editSelectedRow);
    connect(m_list, &QTreeWidget::itemSelectionChanged, this, &EditStackPane::updateControls);
    connect(m_list, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        enableRow(m_list->indexOfTopLevelItem(item), item->checkState(0) == Qt::Checked);
    });
    connect(&editor, &RigEditor::operationFinished, this, &EditStackPane::updateRows);
    m_context.connectRefresh(this, &EditStackPane::updateRows);
    updateRows();
}

QToolButton* EditStackPane::createFileButton() {
    auto* menu = new QMenu(this);
    const auto addItem = [&](const char* name, const QString& text, const auto& slot) {
        QAction* action = menu->addAction(text, this, slot);
        action->setObjectName(name);
        return action;
    };
    m_nonEmptyActions << addItem("saveEdits", tr("&Save Edits…"), [this] { saveStack(); });
    addItem("loadEdits", tr("&Load Edits…"), [this] { loadStack(true); });
    addItem("appendEdits", tr("&Append Edits…"), [this] { loadStack(false); });
    menu->addSeparator();
    m_nonEmptyActions << addItem("editDirectory", tr("Apply to &Directory…"),
                                 [this] { applyEditsToDirectory(m_context, *this); });
    QToolButton* button = widgets::createIconButton("editFileMenu", widgets::IconId::Directory,
                                                    tr("Save or load the edits, or apply them to other files"));
    connect(button, &QToolButton::clicked, menu,
            [menu, button] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

bool EditStackPane::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Delete) {
        return false;
    }
    removeSelectedRows();
    return true;
}

void EditStackPane::updateRows() {
    const auto asset = m_context.document.findAsset(m_context.selection.model());
    const bool isSameModel = std::exchange(m_model, m_context.selection.model()) == m_context.selection.model();
    const size_t oldCount = m_edits.size();
    m_edits = asset ? asset->edits : editing::EditStack();
    m_statuses = asset ? asset->editStatuses : std::vector<editing::EditStatus>();
    {
        const QSignalBlocker signalBlocker(m_list);
        const int count = static_cast<int>(m_edits.size());
        while (m_list->topLevelItemCount() > count) {
            delete m_list->takeTopLevelItem(count);
        }
        for (int row = 0; row < count; ++row) {
            QTreeWidgetItem* item = m_list->topLevelItem(row);
            fillEditRow(item != nullptr ? *item : *new QTreeWidgetItem(m_list), m_edits[row], m_statuses[row]);
        }
        m_list->setVisible(count > 0);
        if (count > 0 && (!isSameModel || m_edits.size() > oldCount)) {
            m_list->setCurrentItem(m_list->topLevelItem(count - 1), 0,
                                   QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
            m_list->scrollToBottom();
        }
    }
    updateControls();
}

void EditStackPane::updateControls() {
    const std::vector<int> rows = listSelectedRows();
    const int row = rows.size() == 1 ? rows.front() : -1;
    m_hint->setVisible(m_edits.empty());
    m_moveUp->setEnabled(row > 0);
    m_moveDown->setEnabled(row >= 0 && row + 1 < std::ssize(m_edits));
    m_edit->setEnabled(row >= 0 && hasEditableParameters(m_edits[row]));
    m_remove->setEnabled(!rows.empty());
    for (QAction* action : m_nonEmptyActions) {
        action->setEnabled(!m_edits.empty());
    }
    const editing::EditStatus status = row >= 0 ? m_statuses[row] : editing::EditStatus();
    m_reason->setMessage(hasErrors(status.diagnostics) ? widgets::IconId::Error : widgets::IconId::Warning,
                         joinEditMessages(status));
}

std::vector<int> EditStackPane::listSelectedRows() const {
    std::vector<int> rows;
    for (int row = 0; row < m_list->topLevelItemCount(); ++row) {
        if (m_list->topLevelItem(row)->isSelected()) {
            rows.push_back(row);
        }
    }
    return rows;
}

operations::Operation EditStackPane::guardRows(const std::vector<int>& rows, operations::Operation operation) const {
    return [rows, id = m_model, displayed = m_edits,
            guarded = std::move(operation)](operations::Context& context) -> Status {
        const Result<operations::EditStackReply> current = operations::listEdits(context, {id});
        if (!current) {
            return current.error();
        }
        for (const int row : rows) {
            if (row >= std::ssize(current->edits) || row >= std::ssize(displayed) ||
                editing::formatEditLabel(current->edits[row]) != editing::formatEditLabel(displayed[row])) {
                return makeError("edit.invalid", {}, "Edit {} was moved or removed by another operation. Try again.",
                                 row);
            }
        }
        return guarded(context);
    };
}

void EditStackPane::enableRow(int row, bool isEnabled) {
    m_editor.startOperation(
        isEnabled ? tr("Enabling the edit") : tr("Disabling the edit"),
        guardRows({row}, operations::bindOperation(operations::enableEdit, {m_model, row, isEnabled})));
}

void EditStackPane::moveSelectedRow(int offset) {
    const int row = listSelectedRows().front();
    const int newRow = row + offset;
    m_editor.startOperation(tr("Moving the edit"),
                            guardRows({row}, operations::bindOperation(operations::moveEdit, {m_model, row, newRow})),
                            this, [this, newRow](const operations::OperationResult& result) {
                                if (!m_context.reportError(tr("The edit was not moved"), result)) {
                                    m_list->setCurrentItem(m_list->topLevelItem(newRow), 0,
                                                           QItemSelectionModel::ClearAndSelect |
                                                               QItemSelectionModel::Rows);
                                }
                            });
}

void EditStackPane::removeSelectedRows() {
    if (const std::vector<int> rows = listSelectedRows(); !rows.empty()) {
        m_list->clearSelection();
        m_editor.startOperation(tr("Removing the edit"),
                                guardRows(rows, operations::bindOperation(operations::removeEdits, {m_model, rows})));
    }
}

void EditStackPane::editSelectedRow() {
    if (!m_edit->isEnabled()) {
        return;
    }
    const int row = listSelectedRows().front();
    // Captures the rows now, because a script may change them while the dialog is open.
    const operations::Operation checkRow = guardRows({row}, [](operations::Context&) -> Status { return {}; });
    const auto createOperation = [checkRow, row, id = m_model](const editing::Edit& edit) -> operations::Operation {
        const operations::Operation replaceRow = operations::bindOperation(operations::replaceEdit, {id, row, edit});
        return [checkRow, replaceRow](operations::Context& context) -> Status {
            RT_CHECK(checkRow(context));
            return replaceRow(context);
        };
    };
    (new EditDialog(m_editor, this, m_list->topLevelItem(row)->text(0), m_edits[row], createOperation))->open();
}

void EditStackPane::saveStack() {
    const AssetId id = m_model;
    const QString path = widgets::promptForSavePath(
        this, tr("Save Edits"), suggestOutputPath(m_context.document.getModelPath(id), "_edits.json"), tr("Edits"));
    if (path.isEmpty()) {
        return;
    }
    m_editor.startOperation(tr("Saving the edits"),
                            operations::bindOperation(operations::saveEdits, {id, toFsPath(path)}), this,
                            [this, path](const operations::OperationResult& result) {
                                if (!m_context.reportError(tr("The edits were not saved"), result)) {
                                    emit m_context.statusPosted(tr("Saved %1").arg(formatFileName(toFsPath(path))));
                                }
                            });
}

void EditStackPane::loadStack(bool replacesStack) {
    const AssetId id = m_model;
    const QString path =
        QFileDialog::getOpenFileName(this, replacesStack ? tr("Load Edits") : tr("Append Edits"),
                                     toQtPath(m_context.document.getModelPath(id).parent_path()), tr("Edits (*.json)"));
    if (!path.isEmpty()) {
        m_editor.startOperation(tr("Loading the edits"),
                                operations::bindOperation(operations::loadEdits, {id, toFsPath(path), replacesStack}));
    }
}

}  // namespace rigtailor::ui::workspaces
