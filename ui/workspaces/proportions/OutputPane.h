#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/proportions/TrickDryRun.h"

namespace rigtailor::ui::workspaces {

/// Lists the trick's output files and shows its QC snippet for copying.
class OutputPane : public QWidget {
    Q_OBJECT
public:
    explicit OutputPane(EditorContext& context);

    /// `dryRun` must have a plan, whose `existing` is overridden by `state`.
    /// `written` lists the files that Generate wrote. It is empty if they already existed or are not yet written.
    void setPlan(const TrickDryRun& dryRun, source::TrickState state, const std::vector<WrittenFile>& written,
                 const fs::path& qcDirectory);

private:
    QTreeWidget* m_files = widgets::createTreeWidget("writtenFiles", {tr("File"), tr("State")});
    QLabel* m_snippetHint = widgets::createParagraph({}, widgets::TextRole::Secondary);
    QPlainTextEdit* m_snippet = widgets::createCodeView("snippet");
    QPushButton* m_copy = widgets::createButton("copySnippet", tr("Copy"), widgets::createIcon(widgets::IconId::Copy));
    QPushButton* m_openDirectory;
    fs::path m_directory;
};

}  // namespace rigtailor::ui::workspaces
