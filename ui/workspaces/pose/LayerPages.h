#pragma once

#include "ui/widgets/Controls.h"
#include "ui/widgets/SettingsForm.h"
#include "ui/workspaces/pose/PosePreview.h"

class QCheckBox;

namespace rigtailor::ui::workspaces {

class SocketPage;

/// One tab per body region, with a form for each of its pose layers.
class LayerPages : public QWidget {
    Q_OBJECT
public:
    LayerPages(EditorContext& context, PosePreview& preview);

    /// Updates the layer forms from the selected model. Requires a selected rig.
    void updateForms();

    /// Activates the tab that contains the top-level setting `layer`.
    void showLayer(const QString& layer) { m_tabs->setCurrentIndex(m_tabByLayer.at(layer)); }
    bool isLayerVisible(const QString& layer) const { return m_tabs->currentIndex() == m_tabByLayer.at(layer); }

    /// Returns null unless the Sockets tab is active.
    SocketPage* getActiveSocketPage() const { return isLayerVisible("sockets") ? m_sockets : nullptr; }

signals:
    void pageChanged();

private:
    void addPage(const QString& title, QWidget* header, const QStringList& layers);
    QWidget* createGroundControls();
    QWidget* createLookAtControls();
    QWidget* createMontageControls();
    void setGround(const pose::GroundSettings& ground);
    void setLookTarget(pose::LookTargetSetting target);
    void populateLookAtTargets(PosedModel& model);

    EditorContext& m_context;
    PosePreview& m_preview;
    QTabWidget* m_tabs;
    QComboBox* m_lookTargets;
    std::vector<pose::LookTargetSetting> m_targetValues;  ///< One per item of `m_lookTargets`.
    QCheckBox* m_followsMouse;
    QComboBox* m_playable;
    QStringList m_playableNames;
    SocketPage* m_sockets;
    std::vector<widgets::SettingsForm<pose::PoseSettings>*> m_forms;
    std::map<QString, int> m_tabByLayer;
};

}  // namespace rigtailor::ui::workspaces
