#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/Workspace.h"
#include "ui/workspaces/pose/PoseEnvironment.h"
#include "ui/workspaces/pose/PoseHandles.h"
#include "ui/workspaces/pose/PosePreview.h"

class QCheckBox;

namespace rigtailor::ui::workspaces {

class BakeBar;
class LayerPages;

/// Previews and bakes IK, look-at, montages and sockets on the selected model.
class PoseWorkspace : public Workspace {
    Q_OBJECT
public:
    PoseWorkspace(EditorContext& context, fs::path sampleDirectory);

    Suitability getSuitability(const Model& model) const override;
    ViewportContent buildContent() const override;
    Diagnostics getDiagnostics() const override;
    TimelineSource getTimelineSource() const override;
    TimelineAnnotations getTimelineAnnotations() const override;
    void handleAnnotationClick(const QString& id) override;
    void selectHandle(const QString& id) override;
    void previewDrag(const render::HandleDrag& drag) override;
    void commitDrag(const render::HandleDrag& drag) override;
    void cancelDrag(const QString& id) override;
    void pickBone(AssetId model, BoneIndex bone) override;
    bool openCustomSample() override;

protected:
    void handleViewpointChange() override { m_preview->setViewpoint(viewpoint()); }
    void showEvent(QShowEvent* /*event*/) override { updatePanel(); }

private:
    void buildPanel();
    QLayout* createQuickSetupButtons();
    void updatePanel();
    void updateHint();
    pose::PoseSettings applyDrag(const PoseHandle& handle, const render::HandleDrag& drag) const;
    std::vector<PoseHandle> createHandles(PosedModel& model) const;

    fs::path m_sampleDirectory;
    PosePreview* m_preview;
    QWidget* m_emptyState;
    /// Created on first display, because it has hundreds of fields.
    QWidget* m_panel = nullptr;
    widgets::Notice* m_hint = nullptr;
    QCheckBox* m_showsGizmos = nullptr;
    QCheckBox* m_rotateMode = nullptr;
    LayerPages* m_pages = nullptr;
    BakeBar* m_bakeBar = nullptr;
    QString m_selectedHandle;
    std::optional<PoseHandle> m_dragged;
    pose::PoseSettings m_dragStartSettings;
    mutable PoseEnvironment m_environment;
};

}  // namespace rigtailor::ui::workspaces
