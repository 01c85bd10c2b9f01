#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/map/MapEditor.h"

#include <set>

namespace rigtailor::ui::workspaces {

/// For a model without overrides, suggests those of another file with the same skeleton, from the project or else from
/// the user's history. Hidden if there is no suggestion.
class OverridePrompt : public QWidget {
    Q_OBJECT
public:
    /// `historyFile` persists the user's latest overrides across projects.
    OverridePrompt(const Document& document, MapEditor& editor, fs::path historyFile);

private:
    using OpenedFile = std::pair<AssetId, fs::path>;

    void saveHistory();
    void suggestOverrides();

    const Document& m_document;
    MapEditor& m_editor;
    fs::path m_historyFile;
    widgets::Notice* m_notice = new widgets::Notice("offer");
    operations::RoleOverrides m_suggested;
    std::set<OpenedFile> m_declined;
    std::set<OpenedFile> m_overridden;  ///< Files that have or had overrides; the user may have removed them.
};

}  // namespace rigtailor::ui::workspaces
