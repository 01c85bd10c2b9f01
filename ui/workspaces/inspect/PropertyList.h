#pragma once

#include "core/model/Skeleton.h"

#include <QTreeWidget>

/// Two-column name and value lists, shared by the Inspect panes.
namespace rigtailor::ui::workspaces {

QTreeWidget* createPropertyList(const char* name);

/// `parent` may be the list's invisible root. Tooltips repeat `name` and `value` in case they are elided.
QTreeWidgetItem* addPropertyRow(QTreeWidgetItem* parent, const QString& name, const QString& value = {});

void addProperties(QTreeWidgetItem* parent, const Properties& properties);

}  // namespace rigtailor::ui::workspaces
