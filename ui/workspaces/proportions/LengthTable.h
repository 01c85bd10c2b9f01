#pragma once

#include "core/source/trick/TrickPlan.h"
#include "ui/session/EditorContext.h"
#include "ui/widgets/Controls.h"

namespace rigtailor::ui::workspaces {

/// Whether the delta of `bone` is nonzero at two decimals.
inline bool isBoneMoved(const source::BoneComparison& bone) {
    return bone.delta.norm() >= 0.005;
}

/// Lists the matched bones with their lengths, then the custom bones. Synchronized with the bone selection.
class LengthTable : public QWidget {
    Q_OBJECT
public:
    explicit LengthTable(EditorContext& context);

    void setPlan(const source::TrickPlan* plan);

private:
    QTreeWidgetItem* addRow(const std::string& bone, const QStringList& values);
    void showSelection();

    EditorContext& m_context;
    QLabel* m_summary = widgets::createParagraph({}, widgets::TextRole::Secondary);
    QTreeWidget* m_list = widgets::createTreeWidget("boneTable", {tr("Bone"), tr("Stock"), tr("Model"), tr("Delta")});
};

}  // namespace rigtailor::ui::workspaces
