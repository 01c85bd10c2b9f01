#pragma once

#include "ui/workspaces/port/PortListPage.h"

namespace rigtailor::ui::workspaces {

/// Assigns meshes to body groups.
class PortMeshPage : public PortListPage {
    Q_OBJECT
public:
    explicit PortMeshPage(PortController& controller);

private:
    std::vector<Row> listRows() const override;
    std::vector<std::string> listStoredKeys() const override;
    void updateEditor(const std::string& key) override;
    void resetRow(source::PortSettings& settings, const std::string& key) const override;
    source::PortMeshSettings getEffectiveSettings(const std::string& key) const;

    widgets::SettingsForm<source::PortMeshSettings>* m_form;
    source::PortMeshSettings m_displayed;
};

}  // namespace rigtailor::ui::workspaces
