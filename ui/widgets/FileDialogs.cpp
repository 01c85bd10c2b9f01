#include "ui/widgets/FileDialogs.h"

#include "ui/session/QtText.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QUrl>

namespace rigtailor::ui::widgets {

QString getModelFilePatterns() {
    QStringList patterns;
    for (const std::string_view extension : getModelExtensions()) {
        patterns << '*' + toQString(extension);
    }
    return patterns.join(' ');
}

QString promptForModelFile(QWidget* parent, const QString& title, const QString& directory) {
    return QFileDialog::getOpenFileName(parent, title, directory,
                                        QObject::tr("Models (%1);;All files (*)").arg(getModelFilePatterns()));
}

QString promptForSavePath(QWidget* parent, const QString& title, const QString& suggestion, const QString& formatName) {
    return promptForSavePath(parent, title, suggestion, {FileType{formatName, QFileInfo(suggestion).suffix()}}).first;
}

std::pair<QString, qsizetype> promptForSavePath(QWidget* parent, const QString& title, const QString& suggestion,
                                                const QList<FileType>& types) {
    QStringList filters;
    for (const FileType& type : types) {
        filters << QString("%1 (*.%2)").arg(type.title, type.extension);
    }
    QFileDialog dialog(parent, title, suggestion, filters.join(";;"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(types.front().extension);
    const auto getTypeIndex = [&] { return std::max<qsizetype>(filters.indexOf(dialog.selectedNameFilter()), 0); };
    QObject::connect(&dialog, &QFileDialog::filterSelected,
                     [&] { dialog.setDefaultSuffix(types[getTypeIndex()].extension); });
    if (dialog.exec() != QDialog::Accepted) {
        return {};
    }
    const QString path = dialog.selectedFiles().value(0);
    const auto matchesPath = [&](const FileType& type) {
        return path.endsWith('.' + type.extension, Qt::CaseInsensitive);
    };
    const qsizetype index = getTypeIndex();
    if (matchesPath(types[index])) {
        return {path, index};
    }
    const auto typed = std::ranges::find_if(types, matchesPath);
    return typed != types.end() ? std::pair(path, typed - types.begin())
                                : std::pair(QString(path + '.' + types[index].extension), index);
}

void showInFileManager(EditorContext& context, const fs::path& directory) {
    if (!QDesktopServices::openUrl(QUrl::fromLocalFile(toQtPath(directory)))) {
        emit context.statusPosted(
            QObject::tr("No file manager is available. The files are in %1").arg(formatNativePath(directory)));
    }
}

}  // namespace rigtailor::ui::widgets
