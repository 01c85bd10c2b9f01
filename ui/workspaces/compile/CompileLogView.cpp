#include "ui/workspaces/compile/CompileLogView.h"

#include "core/base/Paths.h"
#include "core/base/TextEncoding.h"
#include "ui/session/QtText.h"

#include <QDesktopServices>
#include <QTextBlock>
#include <QUrl>

#include <deque>
#include <mutex>

namespace rigtailor::ui::workspaces {
namespace {

/// The log file has the earlier lines.
constexpr int maxVisibleLogLineCount = 5'000;

}  // namespace

struct CompileLogView::PendingLines {
    std::mutex mutex;
    std::deque<std::string> lines;
};

CompileLogView::CompileLogView() {
    m_logText->setAccessibleName(tr("The compiler's log"));
    m_logText->setPlaceholderText(tr("Compile runs studiomdl, and shows its output here."));
    m_logText->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    m_logText->setMaximumBlockCount(maxVisibleLogLineCount);
    m_sourceText->setAccessibleName(tr("The source file"));
    QPushButton* back = widgets::createButton("backToLog", tr("Back to the Log"));
    QHBoxLayout* row = widgets::createRow({m_sourceLocation, m_edit, back});
    row->setContentsMargins(0, 0, 0, 0);
    row->setStretch(0, 1);
    m_sourceBar->setLayout(row);
    widgets::createColumn(this, 0, {m_sourceBar, m_sourceText, m_logText});
    setSourceVisible(false);
    m_flushTimer.setInterval(50);
    connect(&m_flushTimer, &QTimer::timeout, this, &CompileLogView::flushLines);
    connect(back, &QPushButton::clicked, this, [this] { setSourceVisible(false); });
    connect(m_edit, &QPushButton::clicked, this,
            [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(toQtPath(m_sourceFile))); });
}

std::function<void(std::string_view)> CompileLogView::startLog() {
    clear();
    m_pending = std::make_shared<PendingLines>();
    m_flushTimer.start();
    return [pending = m_pending](std::string_view line) {
        const std::scoped_lock lock(pending->mutex);
        pending->lines.emplace_back(line);
        if (pending->lines.size() > maxVisibleLogLineCount) {
            pending->lines.pop_front();
        }
    };
}

void CompileLogView::finishLog() {
    flushLines();
    m_flushTimer.stop();
    m_pending.reset();
}

void CompileLogView::clear() {
    finishLog();
    m_logText->clear();
    setSourceVisible(false);
}

void CompileLogView::flushLines() {
    std::deque<std::string> lines;
    if (m_pending) {
        const std::scoped_lock lock(m_pending->mutex);
        lines.swap(m_pending->lines);
    }
    QStringList text;
    for (const std::string& line : lines) {
        text << toQString(line);
    }
    if (!text.isEmpty()) {
        m_logText->appendPlainText(text.join('\n'));
    }
}

bool CompileLogView::showSource(const SourceLocation& location) {
    FileSource files;
    const Result<std::string> text = readTextFile(location.file, files);
    if (!text) {
        return false;
    }
    m_sourceFile = location.file;
    m_sourceLocation->setText(formatLocation(location));
    // The compiler's output names the file, so no other type is handed to the desktop, which might execute it.
    m_edit->setVisible(getLowerExtension(location.file) == ".qc" || getLowerExtension(location.file) == ".qci");
    m_sourceText->setPlainText(toQString(*text));
    setSourceVisible(true);
    layout()->activate();
    const QTextDocument& document = *m_sourceText->document();
    QTextEdit::ExtraSelection line{
        QTextCursor(document.findBlockByNumber(std::min(location.line, document.blockCount()) - 1))};
    line.format.setBackground(palette().highlight());
    line.format.setForeground(palette().highlightedText());
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    m_sourceText->setExtraSelections({line});
    m_sourceText->setTextCursor(line.cursor);
    m_sourceText->centerCursor();
    return true;
}

void CompileLogView::setSourceVisible(bool isVisible) {
    m_sourceBar->setVisible(isVisible);
    m_sourceText->setVisible(isVisible);
    m_logText->setVisible(!isVisible);
}

}  // namespace rigtailor::ui::workspaces
