#include "ui/widgets/ChangeReview.h"

#include "ui/session/QtText.h"
#include "ui/widgets/PatchDialog.h"

#include <algorithm>

namespace rigtailor::ui::widgets {
namespace {

/// Returns the diff, or else the changed files: the QC can be up to date while its animation files are not.
QString formatChange(const std::string& diff, const operations::OperationResult& result) {
    QString text = toQString(diff);
    for (const WrittenFile& file : result.writtenFiles) {
        if (diff.empty() && file.change != FileChange::Unchanged) {
            text += PatchDialog::tr("Write %1\n").arg(formatNativePath(file.path));
        }
    }
    return text;
}

/// Returns the patch and repair warnings of `result`. Model warnings appear in the diagnostics list instead.
QStringList collectPatchWarnings(const operations::OperationResult& result) {
    QStringList warnings;
    for (const Diagnostic& diagnostic : result.diagnostics) {
        if (diagnostic.severity != Severity::Info &&
            (diagnostic.code.starts_with("patch.") || diagnostic.code.starts_with("repair."))) {
            warnings << toQString(diagnostic.message);
        }
    }
    warnings.removeDuplicates();
    return warnings;
}

}  // namespace

void reviewChange(EditorContext& context, QWidget* parent, AssetId model, const operations::PatchOperation& patch,
                  const std::function<void(bool isForced)>& accepted, bool isForced) {
    const QString name = formatFileName(context.document.getModelPath(model));
    const auto diff = std::make_shared<std::string>();
    const auto handleResult = [=, &context](const operations::OperationResult& result) {
        if (result.isError() && result.diagnostics.back().code == "patch.unsafe" && !isForced) {
            reviewChange(context, parent, model, patch, accepted, true);
            return;
        }
        if (context.reportError(PatchDialog::tr("%1 cannot be patched").arg(name), result) ||
            model != context.selection.model()) {
            return;
        }
        const QString change = formatChange(*diff, result);
        if (const auto repairFailure = std::ranges::find(result.diagnostics, "repair.not-made", &Diagnostic::code);
            change.isEmpty() && repairFailure != result.diagnostics.end()) {
            emit context.errorReported(PatchDialog::tr("The fix failed"), *repairFailure);
            return;
        }
        if (change.isEmpty()) {
            emit context.statusPosted(PatchDialog::tr("%1 is already up to date.").arg(name));
            return;
        }
        auto* dialog = new PatchDialog(parent, name, change, collectPatchWarnings(result), isForced);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        QObject::connect(dialog, &QDialog::accepted, parent, [accepted, isForced] { accepted(isForced); });
        // The confirmed diff must match the applied one, so a document change closes the dialog.
        QObject::connect(&context.document, &Document::changed, dialog, [&context, dialog, name] {
            if (dialog->isVisible()) {
                dialog->reject();
                emit context.statusPosted(
                    PatchDialog::tr("%1 changed during the review, so it was not patched. Try again.").arg(name));
            }
        });
        dialog->open();
    };
    const auto runDry = [=](operations::Context& operationContext) -> Status {
        RT_TRY(*diff, patch(operationContext, true, isForced));
        return {};
    };
    context.document.start(PatchDialog::tr("Preparing the change to %1").arg(name), runDry, parent, handleResult);
}

}  // namespace rigtailor::ui::widgets
