#include "ui/workspaces/proportions/OutputPane.h"

#include "core/base/Paths.h"
#include "ui/session/QtText.h"
#include "ui/widgets/FileDialogs.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QSyntaxHighlighter>

namespace rigtailor::ui::workspaces {
namespace {

using namespace widgets;

/// Dims comments, so that commands are distinguishable when lines wrap.
class CommentHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override {
        if (line.startsWith("//")) {
            setFormat(0, static_cast<int>(line.size()), QColor(Qt::gray).darker(120));
        }
    }
};

}  // namespace

OutputPane::OutputPane(EditorContext& context)
    : m_openDirectory(createButton("openDirectory", tr("Open Folder"), createIcon(IconId::Directory))) {
    m_files->setHeaderHidden(true);
    m_files->setSelectionMode(QAbstractItemView::NoSelection);
    m_files->setFocusPolicy(Qt::NoFocus);
    m_files->setTextElideMode(Qt::ElideMiddle);
    m_snippet->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    new CommentHighlighter(m_snippet->document());
    m_snippet->setAccessibleName(tr("Lines for the QC"));
    QVBoxLayout* column = createColumn(this, 0, {m_files, m_snippetHint});
    column->addWidget(m_snippet, 1);
    column->addLayout(createRow({m_copy, m_openDirectory}));

    connect(m_copy, &QPushButton::clicked, this, [this, &context] {
        QGuiApplication::clipboard()->setText(m_snippet->toPlainText());
        emit context.statusPosted(tr("Copied the QC lines."));
    });
    connect(m_openDirectory, &QPushButton::clicked, this, [&, this] { showInFileManager(context, m_directory); });
}

void OutputPane::setPlan(const TrickDryRun& dryRun, source::TrickState state, const std::vector<WrittenFile>& written,
                         const fs::path& qcDirectory) {
    m_directory = qcDirectory;
    const bool isOnDisk = !written.empty() || dryRun.areFilesUnchanged(state);
    m_files->clear();
    for (const WrittenFile& file : written.empty() ? dryRun.result().writtenFiles : written) {
        const bool exists = isOnDisk || file.change == FileChange::Unchanged;
        const bool isQcText = getLowerExtension(file.path).starts_with(".qc");
        const QString replaced = isQcText ? tr("patched") : tr("replaced");
        const QString changeText = file.change == FileChange::Created ? (exists ? tr("written") : tr("not written"))
                                                                      : (exists ? replaced : tr("out of date"));
        const QString name = formatNativePath(file.path.lexically_proximate(qcDirectory));
        auto* item =
            new QTreeWidgetItem(m_files, {name, file.change == FileChange::Unchanged ? tr("up to date") : changeText});
        item->setIcon(0, createIcon(isQcText ? IconId::Patch : (exists ? IconId::Success : IconId::File)));
        item->setToolTip(0, escapeToolTip(formatNativePath(file.path)));
        if (exists && !file.backup.empty()) {
            item->setToolTip(1, escapeToolTip(tr("The old file is kept as %1").arg(formatFileName(file.backup))));
        }
    }
    m_files->setFixedHeight(m_files->topLevelItemCount() * m_files->sizeHintForRow(0) + 2 * m_files->frameWidth());
    QString hint =
        isOnDisk ? tr("Paste these lines into the QC, or let Patch QC do it.") : tr("The QC will need these lines.");
    hint = dryRun.plan()->patchRisks.empty() ? hint : tr("Read the warning in these lines before you paste them.");
    m_snippetHint->setText(state == source::TrickState::Current ? tr("The QC already has these lines.") : hint);
    if (const QString snippet = toQString(dryRun.plan()->snippet); m_snippet->toPlainText() != snippet) {
        m_snippet->setPlainText(snippet);
    }
    m_openDirectory->setEnabled(isOnDisk);
}

}  // namespace rigtailor::ui::workspaces
