#pragma once

#include "ui/workspaces/port/PortListPage.h"

namespace rigtailor::ui::workspaces {

/// Selects which morphs become flexes, and which are baked into the mesh.
class PortFlexPage : public PortListPage {
    Q_OBJECT
public:
    explicit PortFlexPage(PortController& controller);

signals:
    /// Requests that the preview show `controller` at `weight`.
    void weightPreviewed(const std::string& controller, double weight);

private:
    std::vector<Row> listRows() const override;
    std::vector<std::string> listStoredKeys() const override;
    void updateEditor(const std::string& key) override;
    void resetRow(source::PortSettings& settings, const std::string& key) const override;
    void previewWeight();

    QSlider* m_testWeight;
    std::string m_controllerName;  ///< Of the first selected row.
    widgets::SettingsForm<source::PortMorphSettings>* m_form;
    source::PortMorphSettings m_displayed;
};

}  // namespace rigtailor::ui::workspaces
