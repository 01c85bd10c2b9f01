#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/ExportFormats.h"
#include "ui/workspaces/Exporting.h"

namespace rigtailor::ui::workspaces {

/// The footer of a workspace panel: the last export result, the format selector and the export button (Ctrl+E).
class ExportPanel : public QWidget {
    Q_OBJECT
public:
    ExportPanel(EditorContext& context, ExportVerb verb);

    void addFormat(const ExportFormat& format);
    /// Adds each of `listModelFormats`.
    void addModelFormats();
    /// Selects the first format with `extension`.
    void selectFormat(const QString& extension);
    const ExportFormat& format() const { return m_formats[m_format->currentIndex()]; }

    QPushButton& button() const { return *m_button; }

    /// Starts the export with the options of `format()`. Call it in response to `exportRequested`.
    void requestExport(ExportRequest request);

    /// Clears the displayed export result. Called automatically when the document changes.
    void clearResult();

signals:
    void exportRequested();
    void formatSelected();

private:
    void showResult(const ExportResult& result);

    EditorContext& m_context;
    ExportVerb m_verb;
    widgets::Notice* m_result;
    QToolButton* m_openDirectory;
    QComboBox* m_format;
    QList<ExportFormat> m_formats;
    QPushButton* m_button;
    fs::path m_directory;
};

}  // namespace rigtailor::ui::workspaces
