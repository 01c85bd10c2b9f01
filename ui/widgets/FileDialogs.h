#pragma once

#include "ui/session/EditorContext.h"

class QWidget;

namespace rigtailor::ui::widgets {

/// Returns the glob patterns of all model formats: "*.qc *.smd ...".
QString getModelFilePatterns();

/// Opens the dialog in `directory`. Returns an empty string if the user cancels.
QString promptForModelFile(QWidget* parent, const QString& title, const QString& directory);

/// Returns a path with the extension of `suggestion`, or an empty string if the user cancels.
QString promptForSavePath(QWidget* parent, const QString& title, const QString& suggestion, const QString& formatName);

struct FileType {
    QString title;
    QString extension;  ///< Without the dot.
};

/// This overload offers `types`, and also returns the index of the selected one. A typed extension selects its type.
std::pair<QString, qsizetype> promptForSavePath(QWidget* parent, const QString& title, const QString& suggestion,
                                                const QList<FileType>& types);

/// Opens `directory` in the file manager, or displays its path in the status bar if none is available.
void showInFileManager(EditorContext& context, const fs::path& directory);

}  // namespace rigtailor::ui::widgets
