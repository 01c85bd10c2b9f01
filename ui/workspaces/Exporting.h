#pragma once

#include "core/operations/ExportOptions.h"
#include "ui/session/EditorContext.h"

class QWidget;

/// Prompts for an output path, runs the export and reports the result.
namespace rigtailor::ui::workspaces {

enum class ExportVerb { Export, Bake };

/// The user's selections for one export.
struct ExportTarget {
    fs::path output;
    operations::ExportOptions options;
    bool isForced = false;  ///< True after the user has confirmed "export.unsafe".
};

using ExportBinder = std::function<operations::Operation(const ExportTarget& target)>;

struct ExportRequest {
    ExportBinder bindExport;
    QString suggestedPath;  ///< A file, whose extension is enforced, or the initial directory.
    /// Whether the workspace already lists the diagnostic. Model diagnostics are always filtered out.
    std::function<bool(const Diagnostic&)> isAlreadyListed;
    bool selectsDirectory = false;
    /// Whether the file dialog offers `listModelFormats`, for an export that has no format selector of its own.
    bool offersModelFormats = false;
    operations::ExportOptions options;
};

struct ExportResult {
    fs::path path;
    fs::path directory;  ///< Contains the written files.
    size_t fileCount = 0;
    Diagnostics diagnostics;  ///< Data that the format cannot represent.
};

/// Returns `file` with `suffix` in place of its extension. For a sample or an empty `file`, the path is in the user's
/// documents directory.
QString suggestOutputPath(const fs::path& file, const QString& suffix);

/// Prompts for the path and runs the export in the background. On failure, reports the error and does not call
/// `handleResult`. Without `handleResult`, diagnostics go to the bar above the viewport.
void startExport(EditorContext& context, QWidget& parent, ExportVerb verb, const ExportRequest& request,
                 const std::function<void(const ExportResult&)>& handleResult = {});

/// Returns, for example, "Exported hero.glb".
QString formatExportMessage(ExportVerb verb, const QString& target);

}  // namespace rigtailor::ui::workspaces
