#pragma once

#include "ui/workspaces/port/PortListPage.h"

namespace rigtailor::ui::workspaces {

/// Overrides the textures and shading of materials.
class PortMaterialPage : public PortListPage {
    Q_OBJECT
public:
    explicit PortMaterialPage(PortController& controller);

    /// Returns the settings key of each material of `model` that a triangle or a skin uses, once.
    static std::vector<std::string> listMaterialKeys(const Model& model);

private:
    std::vector<Row> listRows() const override;
    std::vector<std::string> listStoredKeys() const override;
    void updateEditor(const std::string& key) override;
    void resetRow(source::PortSettings& settings, const std::string& key) const override;
    source::PortMaterialSettings getEffectiveSettings(const std::string& key) const;

    widgets::SettingsForm<source::PortMaterialSettings>* m_form;
    source::PortMaterialSettings m_displayed;
};

}  // namespace rigtailor::ui::workspaces
