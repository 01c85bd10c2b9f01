#include "ui/workspaces/inspect/DirectoryEditing.h"

#include "core/operations/rig/EditFiles.h"
#include "core/operations/rig/RigOperations.h"
#include "ui/session/QtText.h"
#include "ui/widgets/FileDialogs.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QTemporaryDir>

namespace rigtailor::ui::workspaces {
namespace {

fs::path getEditedFilePath(const fs::path& input, const fs::path& outputDirectory) {
    return outputDirectory / input.filename().replace_extension(".glb");
}

bool confirmReplacingEditedFiles(QWidget& parent, std::span<const fs::path> inputs, const fs::path& outputDirectory) {
    const size_t count = std::ranges::count_if(inputs, [&](const fs::path& input) {
        return QFile::exists(toQtPath(getEditedFilePath(input, outputDirectory)));
    });
    const QString question = formatCountLabel(count, QObject::tr("Replace 1 file in the output directory?"),
                                              QObject::tr("Replace %L1 files in the output directory?"));
    return count == 0 || QMessageBox::question(&parent, QObject::tr("Apply to Directory"), question,
                                               QMessageBox::Yes | QMessageBox::No, QMessageBox::No) == QMessageBox::Yes;
}

}  // namespace

void applyEditsToDirectory(EditorContext& context, QWidget& parent) {
    const AssetId modelId = context.selection.model();
    const QString heading = QObject::tr("The edits were not applied");
    const QString inputDirectory =
        QFileDialog::getExistingDirectory(&parent, QObject::tr("Directory of the Files to Edit"),
                                          toQtPath(context.document.getModelPath(modelId).parent_path()));
    if (inputDirectory.isEmpty()) {
        return;
    }
    std::vector<fs::path> inputs;
    for (const QFileInfo& file :
         QDir(inputDirectory).entryInfoList(widgets::getModelFilePatterns().split(' '), QDir::Files, QDir::Name)) {
        inputs.push_back(toFsPath(file.absoluteFilePath()));
    }
    if (inputs.empty()) {
        emit context.errorReported(heading, makeError("file.missing", {toFsPath(inputDirectory)},
                                                      "The directory has no model files. Select another directory."));
        return;
    }
    const fs::path outputDirectory =
        toFsPath(QFileDialog::getExistingDirectory(&parent, QObject::tr("Output Directory"), inputDirectory));
    if (outputDirectory.empty() || !confirmReplacingEditedFiles(parent, inputs, outputDirectory)) {
        return;
    }
    const auto stackDirectory = std::make_shared<QTemporaryDir>();
    if (!stackDirectory->isValid()) {
        emit context.errorReported(heading, makeError("file.unwritable", {toFsPath(QDir::tempPath())},
                                                      "Cannot create a temporary directory: {}.",
                                                      stackDirectory->errorString().toStdString()));
        return;
    }
    const operations::EditFilesArguments arguments{
        .paths = inputs,
        .editsPath = toFsPath(stackDirectory->filePath("edits.json")),
        .outputPath = inputs.size() == 1 ? getEditedFilePath(inputs.front(), outputDirectory) : outputDirectory};
    const auto operation = [modelId, arguments](operations::Context& operationContext) -> Status {
        RT_CHECK(operations::saveEdits(operationContext, {modelId, arguments.editsPath}));
        RT_CHECK(operations::editFiles(operationContext, arguments));
        return {};
    };
    const QString message =
        formatCountLabel(inputs.size(), QObject::tr("Edited 1 file."), QObject::tr("Edited %L1 files."));
    context.document.start(QObject::tr("Editing files"), operations::Operation(operation), &parent,
                           [&context, heading, message, stackDirectory](const operations::OperationResult& result) {
                               stackDirectory->remove();
                               if (context.reportError(heading, result)) {
                                   return;
                               }
                               emit context.statusPosted(message);
                               for (const Diagnostic& diagnostic : deduplicateDiagnostics(result.diagnostics)) {
                                   if (diagnostic.severity != Severity::Info) {
                                       emit context.errorReported(message, diagnostic);
                                   }
                               }
                           });
}

}  // namespace rigtailor::ui::workspaces
