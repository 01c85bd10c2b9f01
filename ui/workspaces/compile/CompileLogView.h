#pragma once

#include "core/base/Diagnostic.h"
#include "ui/widgets/Controls.h"

#include <QTimer>

#include <functional>

namespace rigtailor::ui::workspaces {

/// Displays the compiler's output while it runs, or the source line of a diagnostic.
class CompileLogView : public QWidget {
    Q_OBJECT
public:
    CompileLogView();

    /// Clears the log, and returns a function that appends a line to it from any thread, until `finishLog`.
    std::function<void(std::string_view line)> startLog();
    void finishLog();
    void clear();

    /// Replaces the log with the file of `location` until the user returns. Returns false if it cannot be read.
    bool showSource(const SourceLocation& location);

private:
    struct PendingLines;

    void flushLines();
    void setSourceVisible(bool isVisible);

    std::shared_ptr<PendingLines> m_pending;
    QTimer m_flushTimer{this};
    fs::path m_sourceFile;
    QPlainTextEdit* m_logText = widgets::createCodeView("compileLog");
    QPlainTextEdit* m_sourceText = widgets::createCodeView("compileSource");
    QWidget* m_sourceBar = new QWidget;
    QLabel* m_sourceLocation = widgets::createParagraph({}, widgets::TextRole::Heading);
    QPushButton* m_edit = widgets::createButton("editSource", tr("Edit"));
};

}  // namespace rigtailor::ui::workspaces
