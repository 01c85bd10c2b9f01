#include "ui/workspaces/Exporting.h"

#include "ui/session/QtText.h"
#include "ui/session/UserDirectory.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/workspaces/ExportFormats.h"
#include "ui/workspaces/ExportRun.h"

#include <QFileDialog>
#include <QStandardPaths>

namespace rigtailor::ui::workspaces {
namespace {

Diagnostics filterExportDiagnostics(const EditorContext& context, const ExportRequest& request,
                                    const operations::OperationResult& result) {
    Diagnostics known;
    for (const ProjectModel& model : context.document.project().models) {
        known.append_range(context.diagnostics.getDiagnostics(model.id));
    }
    Diagnostics diagnostics = result.diagnostics;
    std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
        return std::ranges::contains(known, getDiagnosticKey(diagnostic), getDiagnosticKey) ||
               (request.isAlreadyListed && request.isAlreadyListed(diagnostic));
    });
    return diagnostics;
}

/// Returns a target with an empty `output` if the user cancels.
ExportTarget promptForTarget(QWidget& parent, const QString& title, const ExportRequest& request) {
    if (request.selectsDirectory) {
        return {toFsPath(QFileDialog::getExistingDirectory(&parent, title, request.suggestedPath)), request.options};
    }
    const QString extension = QFileInfo(request.suggestedPath).suffix();
    QList<ExportFormat> formats{ExportFormat{extension.toUpper(), extension}};
    if (request.offersModelFormats) {
        formats = listModelFormats();
    }
    QList<widgets::FileType> types;
    for (const ExportFormat& format : formats) {
        types.append({format.title, format.extension});
    }
    const auto [path, typeIndex] = widgets::promptForSavePath(&parent, title, request.suggestedPath, types);
    ExportTarget target{toFsPath(path), request.options};
    target.options.isAnimationOnly = target.options.isAnimationOnly || formats[typeIndex].isAnimationOnly;
    return target;
}

}  // namespace

QString suggestOutputPath(const fs::path& file, const QString& suffix) {
    // Do not suggest a path inside the application data directory.
    const QString dataDirectory = toQtPath(getUserDataDirectory()) + '/';
    if (!file.empty() && !toQtPath(file).startsWith(dataDirectory)) {
        return toQtPath(file.parent_path() / file.stem()) + suffix;
    }
    const QDir documents(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation));
    return (documents.exists() ? documents : QDir::home())
        .filePath((file.empty() ? QObject::tr("untitled") : toQtPath(file.stem())) + suffix);
}

QString formatExportMessage(ExportVerb verb, const QString& target) {
    return (verb == ExportVerb::Bake ? QObject::tr("Baked %1") : QObject::tr("Exported %1")).arg(target);
}

void startExport(EditorContext& context, QWidget& parent, ExportVerb verb, const ExportRequest& request,
                 const std::function<void(const ExportResult&)>& handleResult) {
    const bool bakes = verb == ExportVerb::Bake;
    const QString title = bakes ? QObject::tr("Bake") : QObject::tr("Export");
    const ExportTarget target = promptForTarget(parent, title, request);
    const fs::path path = target.output;
    if (path.empty()) {
        return;
    }
    const QString name = formatFileName(path);
    const auto handleCompletion = [=, &context](const operations::OperationResult& result) {
        if (context.reportError(QObject::tr("%1 was not written").arg(name), result)) {
            return;
        }
        const QString message = formatExportMessage(verb, formatNativePath(path));
        const bool isSuccess = result.exitStatus == operations::ExitStatus::Success;
        emit context.statusPosted(isSuccess ? message : QObject::tr("%1, but see the diagnostics").arg(message));
        const Diagnostics diagnostics = filterExportDiagnostics(context, request, result);
        if (handleResult) {
            handleResult(
                {path, request.selectsDirectory ? path : path.parent_path(), result.writtenFiles.size(), diagnostics});
            return;
        }
        for (const Diagnostic& diagnostic : diagnostics) {
            emit context.errorReported(QObject::tr("%1 was written, but check it").arg(name), diagnostic);
        }
    };
    runExport(context, parent, (bakes ? QObject::tr("Baking %1") : QObject::tr("Exporting %1")).arg(name),
              request.bindExport, target, handleCompletion);
}

}  // namespace rigtailor::ui::workspaces
