#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/map/MapEditor.h"

namespace rigtailor::ui::workspaces {

/// Actions on the entire map: the Tools and Export menus, and Auto-match.
class MapActions : public QWidget {
    Q_OBJECT
public:
    MapActions(EditorContext& context, MapEditor& editor);

private:
    QMenu* createToolsMenu();
    QMenu* createExportMenu();
    void loadMap();
    /// `suffix` is appended to the model's name in the suggested file name.
    void exportMap(const QString& suffix, operations::MapExportKind kind, std::optional<humanoid::NamingScheme> scheme);

    EditorContext& m_context;
    MapEditor& m_editor;
};

}  // namespace rigtailor::ui::workspaces
