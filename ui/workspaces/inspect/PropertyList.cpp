#include "ui/workspaces/inspect/PropertyList.h"

#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>

namespace rigtailor::ui::workspaces {
namespace {

QString formatProperty(const PropertyValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag ? QObject::tr("yes") : QObject::tr("no");
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        return toQString(*text).simplified();
    }
    const auto* number = std::get_if<double>(&value);
    QStringList numbers;
    for (const double each : number != nullptr ? std::vector{*number} : std::get<std::vector<double>>(value)) {
        numbers << QString::number(each);
    }
    return numbers.join(", ");
}

}  // namespace

QTreeWidget* createPropertyList(const char* name) {
    QTreeWidget* list = widgets::createTreeWidget(name, {QString(), QString()});
    list->setHeaderHidden(true);
    list->setRootIsDecorated(true);
    list->header()->setSectionResizeMode(QHeaderView::Stretch);
    list->setContextMenuPolicy(Qt::ActionsContextMenu);
    QAction* copy = list->addAction(QObject::tr("Copy"), QKeySequence::Copy, list, [list] {
        if (const QTreeWidgetItem* item = list->currentItem()) {
            QGuiApplication::clipboard()->setText(item->text(0) + '\t' + item->text(1));
        }
    });
    copy->setShortcutContext(Qt::WidgetShortcut);
    return list;
}

QTreeWidgetItem* addPropertyRow(QTreeWidgetItem* parent, const QString& name, const QString& value) {
    constexpr int maxToolTipLength = 1000;
    auto* item = new QTreeWidgetItem(parent, {name, value});
    item->setToolTip(0, widgets::escapeToolTip(name));
    item->setToolTip(1, widgets::escapeToolTip(value.left(maxToolTipLength)));
    return item;
}

void addProperties(QTreeWidgetItem* parent, const Properties& properties) {
    for (const auto& [name, value] : properties) {
        addPropertyRow(parent, toQString(name), formatProperty(value));
    }
}

}  // namespace rigtailor::ui::workspaces
