#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/Workspace.h"
#include "ui/workspaces/retarget/RetargetContent.h"

namespace rigtailor::ui::workspaces {

class ErrorNavigator;
class RootAlignmentPane;

/// Retargets one model's clips to another, and visualizes the errors.
class RetargetWorkspace : public Workspace {
    Q_OBJECT
public:
    /// The sample is written to `sampleDirectory` on demand.
    RetargetWorkspace(EditorContext& context, fs::path sampleDirectory);

    Suitability getSuitability(const Model& model) const override;
    ViewportContent buildContent() const override;
    Diagnostics getDiagnostics() const override;
    void handleDiagnosticClick(const Diagnostic& diagnostic) override;
    TimelineSource getTimelineSource() const override;
    TimelineAnnotations getTimelineAnnotations() const override;
    void handleAnnotationClick(const QString& id) override;
    void previewDrag(const render::HandleDrag& drag) override;
    void commitDrag(const render::HandleDrag& drag) override;
    void cancelDrag(const QString& id) override;
    bool openCustomSample() override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* createForm();
    QLayout* createViewRow();
    void updatePanel();
    void updateView();

    fs::path m_sampleDirectory;
    RetargetController m_run;
    RetargetView m_view;
    QWidget* m_emptyState;
    QPushButton* m_useOneModel;
    widgets::Notice* m_summary;
    QPushButton* m_fixMap;
    ErrorNavigator* m_navigator;
    RootAlignmentPane* m_alignment;
    QWidget* m_form;
};

}  // namespace rigtailor::ui::workspaces
