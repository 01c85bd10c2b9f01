#include "ui/shell/ArchiveOpening.h"

#include "core/operations/game/GameOperations.h"
#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>

namespace rigtailor::ui::shell {
namespace {

void promptForArchiveModel(QWidget& window, const QString& archiveName, const std::vector<std::string>& entries,
                           const std::function<void(const QString& entry)>& openEntry) {
    auto* dialog = new QDialog(&window);
    dialog->setWindowTitle(QDialog::tr("Open a Model in %1").arg(archiveName));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* filter = new QLineEdit;
    filter->setObjectName("archiveFilter");
    filter->setPlaceholderText(QDialog::tr("Filter %L1 models").arg(entries.size()));
    filter->setAccessibleName(QDialog::tr("Filter"));
    QTreeWidget* list = widgets::createTreeWidget("archiveModels", {QDialog::tr("Model")});
    list->setTextElideMode(Qt::ElideMiddle);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    QPushButton* openButton = buttons->button(QDialogButtonBox::Open);
    openButton->setObjectName("openArchiveModel");
    widgets::createColumn(dialog, 20, {filter, list, buttons});
    const auto fillList = [entries, list, openButton](const QString& text) {
        QList<QTreeWidgetItem*> items;
        for (const std::string& entry : entries) {
            if (const QString path = toQString(entry); path.contains(text, Qt::CaseInsensitive)) {
                items << new QTreeWidgetItem(QStringList{path});
            }
        }
        list->clear();
        list->addTopLevelItems(items);
        list->setCurrentItem(items.value(0));
        openButton->setEnabled(!items.isEmpty());
    };
    fillList({});
    QObject::connect(filter, &QLineEdit::textChanged, dialog, fillList);
    QObject::connect(list, &QTreeWidget::itemDoubleClicked, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &window, [list, openEntry] {
        if (const QTreeWidgetItem* item = list->currentItem()) {
            openEntry(item->text(0));
        }
    });
    dialog->resize(560, 440);
    dialog->open();
}

}  // namespace

void openArchiveModel(EditorContext& context, QWidget& window, const QString& path,
                      const std::function<void(const QString&)>& openModel) {
    const QString name = formatFileName(toFsPath(path));
    const auto openEntry = [path, openModel](const QString& entry) { openModel(path + '/' + entry); };
    const auto handleResponse = [=, &context, &window](const operations::Response<std::vector<std::string>>& response) {
        if (context.reportError(QDialog::tr("%1 could not be opened").arg(name), response)) {
            return;
        }
        if (response.reply->size() == 1) {
            openEntry(toQString(response.reply->front()));
        } else {
            promptForArchiveModel(window, name, *response.reply, openEntry);
        }
    };
    context.document.start(QDialog::tr("Opening %1").arg(name), operations::listArchiveModels, toFsPath(path), &window,
                           handleResponse);
}

}  // namespace rigtailor::ui::shell
