#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/Workspace.h"
#include "ui/workspaces/game/ModelPreview.h"
#include "ui/workspaces/port/PortSizeView.h"

class QButtonGroup;
class QStackedWidget;

namespace rigtailor::ui::workspaces {

class CompilePanel;

/// Edits and previews the port of the selected humanoid, then writes, compiles and installs it.
class PortWorkspace : public Workspace {
    Q_OBJECT
public:
    explicit PortWorkspace(EditorContext& context);

    Suitability getSuitability(const Model& model) const override;
    ViewportContent buildContent() const override;
    Diagnostics getDiagnostics() const override;
    void handleDiagnosticClick(const Diagnostic& diagnostic) override;
    TimelineSource getTimelineSource() const override;
    bool hasTimeline() const override { return isPreviewVisible(); }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    enum Page { Setup, Meshes, Materials, Skins, Jiggle, Flexes, Preview, Report, Log };
    enum View { Player, FirstPerson, FriendlyNpc, HostileNpc, Size };

    QWidget* createPages();
    QLayout* createPageButtons();
    QWidget* createForm();
    void showPage(Page page);
    void showEditedSkin();
    void previewJiggleSettings(const std::map<std::string, source::JiggleChainSettings>& settingsByBone);
    void startPort(bool replacesEditedFiles);

    bool isPreviewVisible() const;
    fs::path getViewedQc(View view) const;
    void updatePanel();
    void updatePreview();
    void updateSteps();
    void updateStatus();
    std::pair<widgets::IconId, QString> describeStatus() const;

    PortController m_controller;
    PortSizeView m_sizeView;
    ModelPreview m_preview;
    std::optional<int> m_editedSkinFromEnd;  ///< The added skin that the preview follows while its page is open.

    QWidget* m_emptyState = nullptr;
    QWidget* m_form = nullptr;
    QStackedWidget* m_pages = nullptr;
    QButtonGroup* m_pageButtons = nullptr;
    CompilePanel* m_compile;
    QComboBox* m_view = widgets::createComboBox("portView", tr("View"));
    widgets::Notice* m_status = new widgets::Notice("portState");
    QPushButton* m_openMap = widgets::createPrimaryButton("portOpenMap", tr("Open Bone Mapping"));
    QPushButton* m_replaceEdited = widgets::createButton("portReplaceEdited", tr("Replace Edited Files"));
    QPushButton* m_port = widgets::createButton("startPort", tr("Port"));
};

}  // namespace rigtailor::ui::workspaces
