#pragma once

#include "ui/session/EditorContext.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/RowDragFilter.h"

#include <QLineEdit>

namespace rigtailor::ui::widgets {

/// A tree of the project's models and their bones, synchronized with the shared selection, above a `MeshOutliner`.
class Outliner : public QWidget {
    Q_OBJECT
public:
    explicit Outliner(EditorContext& context);

    /// Sets the secondary text of each bone of the selected model, and clears that of other models.
    void setBoneAnnotations(const QStringList& annotations);

    /// Sets the context menu of bone rows. Bones can be dragged onto a new parent only while it is not empty.
    void setBoneActions(const QList<QAction*>& boneActions);

signals:
    /// Emitted on a click or Return without Ctrl or Shift. `bone` is `noBone` for a model row.
    void bonePicked(int model, int bone);
    /// Emitted when the selected `bones` are dropped on `parentBone`, which is not one of them or their descendants.
    void reparentRequested(const std::vector<int>& bones, int parentBone);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct ModelRows {
        std::shared_ptr<const Model> model;
        QTreeWidgetItem* root = nullptr;
        std::vector<QTreeWidgetItem*> bones;
    };

    void connectTree();
    void showContextMenu(const QPoint& position);
    bool isValidParent(const QTreeWidgetItem& item) const;
    void readSelection();
    void refresh();
    void addBones(AssetId id, ModelRows& rows);
    void updateModelRow(const ProjectModel& model, const ModelRows& rows);
    void syncSelection();
    void scrollToCurrentRow();
    void applyFilter();
    void locateModel(AssetId id);

    EditorContext& m_context;
    QLineEdit* m_filter = new QLineEdit;
    QTreeWidget* m_tree = createTreeWidget("outliner", {tr("Models")});
    QLabel* m_noMatch = createParagraph(tr("No bone name matches the filter."), TextRole::Secondary);
    QWidget* m_loadErrorPanel = new QWidget;
    Notice* m_loadErrorNotice = new Notice("loadErrorNotice");
    RowDragFilter* m_dragFilter =
        new RowDragFilter(*m_tree, [this](const QTreeWidgetItem& item) { return isValidParent(item); });
    QList<QAction*> m_boneActions;
    std::map<AssetId, ModelRows> m_rows;
};

}  // namespace rigtailor::ui::widgets
