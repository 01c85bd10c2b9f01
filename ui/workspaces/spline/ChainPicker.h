#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/spline/SplineEditor.h"

namespace rigtailor::ui::workspaces {

/// Selects the first and last bone of a chain in the editor's model. The last must be a descendant of the first.
class ChainPicker : public QWidget {
    Q_OBJECT
public:
    explicit ChainPicker(SplineEditor& editor);

    /// Returns the chain from first to last, or an empty vector until both ends are selected.
    std::vector<BoneIndex> getBones() const;
    /// Returns the chain as a change to the rig's settings.
    spline::SplineSettings getSettings() const;

    /// Handles a click on `bone`. Two clicks select the two ends, in either order.
    void pickBone(BoneIndex bone);

signals:
    /// Emitted only for user input.
    void chainSelected();

private:
    void syncWithEditor();
    /// If `last` is `noBone` or not a descendant of `first`, the chain extends to the next branch or leaf.
    void showChain(BoneIndex first, BoneIndex last);

    SplineEditor& m_editor;
    std::shared_ptr<const Model> m_model;
    QComboBox* m_first;
    QComboBox* m_last;
    BoneIndex m_pickedEnd = noBone;  ///< The first clicked end, until the other is clicked.
};

}  // namespace rigtailor::ui::workspaces
