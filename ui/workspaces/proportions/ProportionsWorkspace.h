#pragma once

#include "ui/workspaces/Workspace.h"
#include "ui/workspaces/compile/CompilePanel.h"
#include "ui/workspaces/proportions/BatchPage.h"
#include "ui/workspaces/proportions/GameClips.h"
#include "ui/workspaces/proportions/GamePane.h"
#include "ui/workspaces/proportions/LengthTable.h"
#include "ui/workspaces/proportions/OutputPane.h"
#include "ui/workspaces/proportions/TrickButtons.h"
#include "ui/workspaces/proportions/TrickDryRun.h"

#include <QTabBar>

namespace rigtailor::ui::workspaces {

/// Previews a QC or an MDL as the game would play it, generates a QC's proportion trick, and compiles and installs it.
class ProportionsWorkspace : public Workspace {
    Q_OBJECT
public:
    explicit ProportionsWorkspace(EditorContext& context);

    Suitability getSuitability(const Model& model) const override;
    ViewportContent buildContent() const override;
    Diagnostics getDiagnostics() const override;
    void handleDiagnosticClick(const Diagnostic& diagnostic) override;
    bool hasTimeline() const override { return m_preview.scene() != nullptr; }
    TimelineSource getTimelineSource() const override { return m_clips->getTimelineSource(); }
    bool openDirectory(const QString& directory) override;
    QWidget* getFullWindowPage() const override { return m_isBatchVisible ? m_batch : nullptr; }
    void handleModelOpened() override { setBatchVisible(false); }

private:
    using StatusMessage = std::pair<widgets::IconId, QString>;

    QWidget* createForm();
    void updatePanel();
    void refreshPreview();
    void selectPanel();
    void updateCompileRequest();
    /// These five getters require a plan. The trick is not current if the QC's IK locks differ from the selection.
    source::TrickState getTrickState() const;
    bool areFilesWritten() const;
    bool isTrickUnnecessary() const;
    bool hasPatchRisk() const;
    /// Whether the QC has a correct trick from another source, and the user has not started to replace it.
    bool keepsExistingTrick() const;
    TrickStep getNextStep() const;
    void updateStatus();
    StatusMessage describeCompiledStatus() const;
    StatusMessage describeQcStatus() const;
    StatusMessage describeFinishedStatus() const;
    void setBatchVisible(bool isVisible);
    void startGeneration(bool patchesQc, bool isForced = false);
    void previewPatch();

    TrickDryRun m_analysis;
    GamePreview m_preview;
    /// The last instance that matched the scene. Displayed while the scene reloads after a save, to keep the view.
    mutable render::ModelInstance m_lastInstance;
    /// The files that the last Generate wrote, while they are up to date for the selected QC.
    std::vector<WrittenFile> m_written;
    bool m_isBatchVisible = false;
    bool m_isCompileStatusVisible = false;

    BatchPage* m_batch;
    QWidget* m_emptyState = nullptr;
    QWidget* m_form = nullptr;
    QWidget* m_reference = nullptr;
    GameClips* m_clips;
    GamePane* m_game;
    QTabWidget* m_tabs = widgets::createTabWidget("trickTabs");
    LengthTable* m_bones;
    OutputPane* m_output;
    CompilePanel* m_compile;
    std::shared_ptr<const Asset> m_requestedQc;  ///< The asset of `m_compile`'s request.
    widgets::Notice* m_status = new widgets::Notice("trickStatus");
    TrickButtons* m_buttons = new TrickButtons;
    QPushButton* m_backToBatch;
};

}  // namespace rigtailor::ui::workspaces
