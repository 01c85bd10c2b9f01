#include "ui/workspaces/port/PortListPage.h"

#include "ui/session/QtText.h"

#include <QHeaderView>

namespace rigtailor::ui::workspaces {

using namespace widgets;

PortListPage::PortListPage(PortController& controller, const char* name, const QStringList& columns,
                           const QString& hint, const QString& emptyText)
    : m_controller(controller), m_emptyText(emptyText), m_hint(createParagraph(hint, TextRole::Secondary)),
      m_hintText(hint), m_list(createTreeWidget(name, columns)), m_reset(createButton("", tr("Reset"))) {
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_list->setRootIsDecorated(false);
    m_list->header()->setSectionResizeMode(QHeaderView::Stretch);
    m_list->setMinimumHeight(110);
    m_list->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_reset->setObjectName(QString(name) + "Reset");
    m_reset->setToolTip(tr("Restore the defaults of the selected rows"));
    QVBoxLayout* column = createColumn(this, 0, {m_hint});
    column->addWidget(m_list, 100);
    column->addWidget(m_editor);
    column->addStretch(1);
    connect(&controller, &PortController::changed, this, &PortListPage::updateRows);
    connect(m_list, &QTreeWidget::itemSelectionChanged, this, &PortListPage::updateSelection);
    connect(m_reset, &QPushButton::clicked, this,
            [this] { editSelection(std::bind_front(&PortListPage::resetRow, this)); });
}

void PortListPage::setEditor(QWidget* editor) {
    m_fields = editor;
    createColumn(m_editor, 0, {editor})->addLayout(createRow({nullptr, m_reset}));
}

std::vector<std::string> PortListPage::listSelectedKeys() const {
    std::vector<std::string> keys;
    for (int index = 0; index < m_list->topLevelItemCount(); ++index) {
        if (m_list->topLevelItem(index)->isSelected()) {
            keys.push_back(m_rows[index].key);
        }
    }
    return keys;
}

void PortListPage::editSelection(const std::function<void(source::PortSettings&, const std::string& key)>& edit) {
    m_controller.editSettings([&](source::PortSettings& settings) {
        for (const std::string& key : listSelectedKeys()) {
            edit(settings, key);
        }
    });
}

void PortListPage::updateRows() {
    std::vector<Row> rows = m_controller.findModel() != nullptr ? listRows() : std::vector<Row>();
    const bool hasFailed =
        m_controller.findPlan() == nullptr && !m_controller.isPlanning() && m_controller.planResult().isError();
    m_listsStoredKeys = hasFailed && rows.empty();
    if (m_listsStoredKeys) {
        for (const std::string& key : listStoredKeys()) {
            rows.push_back({key, tr("Edited"), true});
        }
    }
    m_fields->setVisible(!m_listsStoredKeys);
    const QSignalBlocker blocker(m_list);
    // Existing items are reused, which preserves the selection and the scroll position.
    if (!std::ranges::equal(rows, m_rows, {}, &Row::key, &Row::key)) {
        m_list->clear();
        for (const Row& row : rows) {
            m_list->addTopLevelItem(new QTreeWidgetItem({toQString(row.key)}));
        }
        m_list->setCurrentItem(m_list->topLevelItem(0));
    }
    m_rows = std::move(rows);
    for (int index = 0; const Row& row : m_rows) {
        QTreeWidgetItem* item = m_list->topLevelItem(index++);
        item->setText(1, row.detail);
        QFont font = m_list->font();
        font.setBold(row.isEdited);
        for (const int column : {0, 1}) {
            item->setFont(column, font);
            item->setToolTip(column, escapeToolTip(item->text(column)));
            item->setData(column, Qt::ForegroundRole,
                          row.isDimmed ? QVariant(palette().placeholderText()) : QVariant());
        }
    }
    const bool isPending = m_controller.findPlan() == nullptr;
    const QString emptyText = isPending ? tr("The list appears when the preview is ready.") : m_emptyText;
    m_hint->setText(m_rows.empty() ? emptyText : m_hintText);
    if (m_listsStoredKeys) {
        m_hint->setText(
            tr("There is no preview, because of the error below. Correct or reset the setting that causes it."));
    }
    m_list->setVisible(!m_rows.empty());
    m_editor->setVisible(!m_rows.empty());
    updateSelection();
}

void PortListPage::updateSelection() {
    const std::vector<std::string> keys = listSelectedKeys();
    m_editor->setEnabled(!keys.empty());
    m_reset->setEnabled(std::ranges::any_of(
        m_rows, [&](const Row& row) { return row.isEdited && std::ranges::contains(keys, row.key); }));
    if (!keys.empty() && !m_listsStoredKeys) {
        updateEditor(keys.front());
    }
}

}  // namespace rigtailor::ui::workspaces
