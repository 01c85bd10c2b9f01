#include "ui/workspaces/ExportRun.h"

#include "core/operations/ModelExport.h"
#include "ui/session/QtText.h"

#include <QMessageBox>
#include <QPushButton>
#include <QTextDocument>

namespace rigtailor::ui::workspaces {
namespace {

/// The files that an export has planned but not written, because they drop data.
struct DeferredExport {
    FilePlan plan;
    FeatureCounts dropped;
};

QMessageBox* createExportPrompt(QWidget& parent, const QString& title, const QString& text, const QString& details) {
    auto* dialog = new QMessageBox(QMessageBox::Warning, title, text, QMessageBox::Save | QMessageBox::Cancel, &parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setTextFormat(Qt::PlainText);
    // The informative label ignores `setTextFormat`, and feature names come from files.
    dialog->setInformativeText(Qt::convertFromPlainText(details, Qt::WhiteSpaceNormal));
    dialog->button(QMessageBox::Save)->setText(QObject::tr("Export Anyway"));
    return dialog;
}

QMessageBox* createLossPrompt(QWidget& parent, const QString& title, const fs::path& output,
                              const FeatureCounts& dropped) {
    constexpr qsizetype maxLineCount = 20;
    QStringList lines;
    for (const auto& [feature, count] : dropped) {
        lines << QString("• %1 (%2)").arg(toQString(feature), QString::number(count));
    }
    const QString overflow =
        lines.size() > maxLineCount ? QObject::tr("\nand %L1 more").arg(lines.size() - maxLineCount) : QString();
    QMessageBox* dialog = createExportPrompt(
        parent, title, QObject::tr("%1 will not contain:").arg(formatFileName(output)),
        lines.mid(0, maxLineCount).join('\n') + overflow + QObject::tr("\n\nThe original file is not changed."));
    dialog->setObjectName("exportLossPrompt");
    dialog->setDefaultButton(QMessageBox::Save);
    return dialog;
}

operations::Operation deferLossyWrites(operations::Operation operation,
                                       const std::shared_ptr<DeferredExport>& deferred) {
    return [operation = std::move(operation), deferred](operations::Context& context) -> Status {
        *deferred = {};
        context.deferredPlan.emplace();
        RT_CHECK(operation(context));
        *deferred = {std::move(*context.deferredPlan), context.dropped.value_or(FeatureCounts())};
        return {};
    };
}

/// Writes the files of `deferred`, and passes `planResult` with the written files to `handler`.
void writeDeferredExport(EditorContext& context, QWidget& parent, const QString& title,
                         const std::shared_ptr<DeferredExport>& deferred, const operations::OperationResult& planResult,
                         const Document::ResultHandler& handler) {
    const auto writeFiles = [deferred](operations::Context& writeContext) {
        return writeContext.writeFiles(deferred->plan, false).transform([](const auto&) {});
    };
    context.document.start(title, writeFiles, &parent, [=](const operations::OperationResult& writeResult) {
        operations::OperationResult result = writeResult.isError() ? writeResult : planResult;
        result.writtenFiles = writeResult.writtenFiles;
        // The user has just confirmed this warning.
        std::erase_if(result.diagnostics, [](const Diagnostic& each) { return each.code == "export.dropped"; });
        handler(result);
    });
}

}  // namespace

void runExport(EditorContext& context, QWidget& parent, const QString& title, const ExportBinder& bindExport,
               const ExportTarget& target, const Document::ResultHandler& handler) {
    const auto deferred = std::make_shared<DeferredExport>();
    const auto handleResult = [=, &context, &parent](const operations::OperationResult& result) {
        const auto rerunOnClick = [&](QAbstractButton* button, const ExportTarget& newTarget) {
            QObject::connect(button, &QPushButton::clicked, &parent, [=, &context, &parent] {
                runExport(context, parent, title, bindExport, newTarget, handler);
            });
        };
        ExportTarget newTarget = target;
        if (result.isError() && result.diagnostics.back().code == "export.unsafe") {
            QMessageBox* dialog = createExportPrompt(parent, title, QObject::tr("The result may be wrong."),
                                                     toQString(result.diagnostics.back().message));
            dialog->setDefaultButton(QMessageBox::Cancel);
            newTarget.isForced = true;
            rerunOnClick(dialog->button(QMessageBox::Save), newTarget);
            dialog->open();
        } else if (!result.isError() && !deferred->plan.empty()) {
            QMessageBox* dialog = createLossPrompt(parent, title, target.output, deferred->dropped);
            QObject::connect(dialog->button(QMessageBox::Save), &QPushButton::clicked, &parent, [=, &context, &parent] {
                writeDeferredExport(context, parent, title, deferred, result, handler);
            });
            if (operations::hasOmittedMeshes(deferred->dropped)) {
                newTarget.options.includesAllMeshes = true;
                QPushButton* includeAll = dialog->addButton(QMessageBox::SaveAll);
                includeAll->setText(QObject::tr("Include All Meshes"));
                rerunOnClick(includeAll, newTarget);
            }
            dialog->open();
        } else {
            handler(result);
        }
    };
    context.document.start(title, deferLossyWrites(bindExport(target), deferred), &parent, handleResult);
}

}  // namespace rigtailor::ui::workspaces
