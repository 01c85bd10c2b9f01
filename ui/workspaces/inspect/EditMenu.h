#pragma once

#include "ui/workspaces/inspect/RigEditor.h"

#include <QMenu>

namespace rigtailor::ui::workspaces {

/// The Add Edit menu, with an action for each operation. Defaults come from the selection, and an action whose text
/// ends in an ellipsis opens an `EditDialog`.
class EditMenu : public QMenu {
    Q_OBJECT
public:
    /// `panel` is the parent of the menu and of its dialogs.
    EditMenu(RigEditor& editor, QWidget& panel);

    /// The actions on the selected bones, for a context menu. Their shortcuts work while a widget that lists them is
    /// visible.
    const QList<QAction*>& boneActions() const { return m_boneActions; }

    /// Makes `parentBone` the parent of those `bones` that have no ancestor in `bones`.
    void reparentBones(const std::vector<BoneIndex>& bones, BoneIndex parentBone);

private:
    enum class Requirement { Model, Skeleton, Bone, Mesh, Skin };
    using EditFactory = std::function<editing::Edit(const RigAnalysis&)>;

    QAction* addItem(QMenu& menu, const char* name, const QString& text, Requirement requirement,
                     const std::function<void(const RigAnalysis&)>& run);
    QAction* addForm(QMenu& menu, const char* name, const QString& text, Requirement requirement,
                     const EditFactory& createEdit);
    void addForm(QMenu& menu, const char* name, const QString& text, Requirement requirement,
                 const editing::Edit& edit);
    void addFixedEdit(QMenu& menu, const char* name, const QString& text, Requirement requirement,
                      const editing::Edit& edit);

    void addModelItems(QMenu& menu);
    void addHierarchyItems(QMenu& menu);
    void addJointItems(QMenu& menu);
    void addSkeletonItems(QMenu& menu);
    void addPoseItems(QMenu& menu);
    void addWeightItems(QMenu& menu);
    void updateActions();

    void centerSelectedJoints(const RigAnalysis& rig);
    std::vector<std::string> listSelectedReferences(const RigAnalysis& rig) const;
    /// Returns the side of the active bone, or else the left.
    humanoid::Side getSourceSide(const RigAnalysis& rig) const;

    RigEditor& m_editor;
    const Selection& m_selection;
    QList<QAction*> m_boneActions;
    std::vector<std::pair<QAction*, Requirement>> m_requirements;
};

}  // namespace rigtailor::ui::workspaces
