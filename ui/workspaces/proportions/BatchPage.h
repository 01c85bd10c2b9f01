#pragma once

#include "core/operations/source/TrickOperations.h"
#include "ui/session/EditorContext.h"
#include "ui/widgets/Controls.h"

namespace rigtailor::ui::workspaces {

/// Lists every QC in a directory: first the dry-run results, then, on request, the generation results.
class BatchPage : public QWidget {
    Q_OBJECT
public:
    explicit BatchPage(EditorContext& context);

    /// Starts a dry run. Emits `resultsChanged` unless `directory` is rejected.
    void scanDirectory(const QString& directory) { runBatch(directory, true); }
    void rescanDirectory() { scanDirectory(m_directory); }
    bool hasDirectory() const { return !m_directory.isEmpty(); }

signals:
    void resultsChanged();
    void closeRequested();

private:
    void runBatch(const QString& directory, bool isDryRun);
    void showResults(const operations::BatchReply<source::TrickPlan>& results, bool isDryRun);
    void addResult(const operations::FileResponse<source::TrickPlan>& result, bool isDryRun);
    void openSelectedModel();

    EditorContext& m_context;
    QString m_directory;
    QLabel* m_title = widgets::createParagraph({}, widgets::TextRole::Title);
    QLabel* m_summary = widgets::createParagraph({}, widgets::TextRole::Secondary);
    QTreeWidget* m_table;
    QPlainTextEdit* m_details = new QPlainTextEdit;
    QPushButton* m_open = widgets::createButton("openFromBatch", tr("Open Selected QC"));
    QPushButton* m_generate = widgets::createPrimaryButton("generateAll", tr("Generate All"));
};

}  // namespace rigtailor::ui::workspaces
