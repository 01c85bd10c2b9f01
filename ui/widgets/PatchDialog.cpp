#include "ui/widgets/PatchDialog.h"

#include "ui/render/LabelPainting.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/ThemeColors.h"

#include <QDialogButtonBox>
#include <QTextBlock>

namespace rigtailor::ui::widgets {
namespace {

struct DiffStats {
    int added = 0;
    int removed = 0;
};

DiffStats highlightDiff(QPlainTextEdit& view) {
    const ThemeColors colors = getThemeColors();
    DiffStats stats;
    QList<QTextEdit::ExtraSelection> highlights;
    bool isInHunk = false;
    for (QTextBlock line = view.document()->begin(); line.isValid(); line = line.next()) {
        const QString text = line.text();
        QTextEdit::ExtraSelection highlight{QTextCursor(line), {}};
        if (!isInHunk || text.startsWith("@@")) {
            isInHunk = text.startsWith("@@");
            highlight.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            highlight.format.setForeground(colors.secondaryText);
        } else if (const bool isAdded = text.startsWith('+'); isAdded || text.startsWith('-')) {
            ++(isAdded ? stats.added : stats.removed);
            highlight.format.setBackground(render::scaleAlpha(isAdded ? colors.success : colors.error, 0.22F));
            highlight.format.setProperty(QTextFormat::FullWidthSelection, true);
        }
        highlights << highlight;
    }
    view.setExtraSelections(highlights);
    return stats;
}

}  // namespace

PatchDialog::PatchDialog(QWidget* parent, const QString& name, const QString& diff, const QStringList& warnings,
                         bool isUnsafe)
    : QDialog(parent) {
    setObjectName("patchDialog");
    setWindowTitle(tr("Patch %1").arg(name));
    QPlainTextEdit* view = createCodeView("diff");
    view->setAccessibleName(tr("Diff"));
    view->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    view->setPlainText(diff);
    const DiffStats stats = highlightDiff(*view);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* confirm =
        isUnsafe ? createButton("forcePatch", tr("Patch Anyway")) : createPrimaryButton("confirmPatch", tr("Patch QC"));
    buttons->addButton(confirm, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    const QString question =
        isUnsafe ? tr("Patching %1 may produce an incorrect model. Patch it anyway?") : tr("Make this change to %1?");
    const QString summary = tr("Lines added: %L1. Lines removed: %L2. The old file is kept as a backup, and "
                               "any animation files that the new lines reference are written too.");
    QLabel* details = createParagraph(summary.arg(stats.added).arg(stats.removed), TextRole::Secondary);
    auto* notice = new Notice("patchWarnings");
    auto* column = createColumn(this, 16, {createParagraph(question.arg(name), TextRole::Heading), details, notice});
    notice->setMessage(IconId::Warning, warnings.join('\n'));
    column->addWidget(view, 1);
    column->addWidget(buttons);
    QPushButton* defaultButton = isUnsafe ? buttons->button(QDialogButtonBox::Cancel) : confirm;
    defaultButton->setDefault(true);
    defaultButton->setFocus();
    resize(1000, 560);
}

}  // namespace rigtailor::ui::widgets
