#pragma once

#include "ui/session/EditorContext.h"
#include "ui/widgets/Controls.h"

namespace rigtailor::ui::widgets {

/// A tree of the open models' meshes and LODs, with check boxes for their visibility in the viewport. It hides itself
/// if no model has a mesh.
class MeshOutliner : public QWidget {
    Q_OBJECT
public:
    explicit MeshOutliner(EditorContext& context);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct ModelRows {
        std::shared_ptr<const Model> model;
        QTreeWidgetItem* root = nullptr;
        /// The mesh indices of each checkable row: one for a mesh, or several for a LOD level.
        std::map<QTreeWidgetItem*, std::vector<int>> meshesByRow;
        std::vector<bool> visibleMeshes;   ///< The state that the check boxes display.
        std::vector<bool> selectedMeshes;  ///< Whether each mesh was in a selected submodel at that time.
    };

    void refresh();
    static void rebuildRows(AssetId id, ModelRows& rows);
    void updateCheckStates(const ProjectModel& model, ModelRows& rows);
    void applyCheckState(QTreeWidgetItem* item);

    EditorContext& m_context;
    QTreeWidget* m_tree = createTreeWidget("meshOutliner", {tr("Meshes")});
    std::map<AssetId, ModelRows> m_rows;
    AssetId m_selectedModel = 0;  ///< The model that the tree last scrolled to.
};

}  // namespace rigtailor::ui::widgets
