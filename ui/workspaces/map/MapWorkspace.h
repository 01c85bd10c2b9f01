#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/Workspace.h"
#include "ui/workspaces/map/MapEditor.h"

namespace rigtailor::ui::workspaces {

class PoseSelector;

/// Shows and corrects the selected model's humanoid map.
class MapWorkspace : public Workspace {
    Q_OBJECT
public:
    /// `historyFile` stores the user's overrides, so that they can be suggested for other files.
    MapWorkspace(EditorContext& context, const fs::path& historyFile);

    Suitability getSuitability(const Model& model) const override;
    ViewportContent buildContent() const override;
    Diagnostics getDiagnostics() const override { return m_editor.resolvedMap().diagnostics; }
    QStringList getBoneAnnotations() const override;
    void pickBone(AssetId model, BoneIndex bone) override;

protected:
    void hideEvent(QHideEvent* /*event*/) override { m_editor.endPicking(); }

private:
    void framePage(int page);
    void updateSummary();
    void showCurrentRole();

    MapEditor m_editor;
    QWidget* m_emptyState;
    QWidget* m_form;
    QLabel* m_count = widgets::createLabel({}, widgets::TextRole::Heading);
    QPushButton* m_nextUnmapped = widgets::createButton("nextUnmapped", tr("Next Unmapped"));
    widgets::Notice* m_summary = new widgets::Notice("mapSummary");
    QTabWidget* m_pages = widgets::createTabWidget("chartPages");
    QLabel* m_hint = widgets::createParagraph({}, widgets::TextRole::Secondary);
    PoseSelector* m_poses;
    QAction* m_cancel = addAction({}, Qt::Key_Escape);
};

}  // namespace rigtailor::ui::workspaces
