#pragma once

#include <QList>
#include <QString>

namespace rigtailor::ui::workspaces {

/// An entry of a format selector.
struct ExportFormat {
    QString title;
    QString extension;  ///< Without the dot.
    bool isAnimationOnly = false;
};

/// Returns the formats that every model export supports. SMD is omitted, because its content depends on the workspace.
QList<ExportFormat> listModelFormats();

}  // namespace rigtailor::ui::workspaces
