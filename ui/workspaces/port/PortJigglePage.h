#pragma once

#include "ui/workspaces/port/PortListPage.h"

namespace rigtailor::ui::workspaces {

/// Edits the presets and values of jiggle chains.
class PortJigglePage : public PortListPage {
    Q_OBJECT
public:
    explicit PortJigglePage(PortController& controller);

signals:
    /// Emitted while a slider is dragged, with its value for each bone that it affects; and empty if it is cancelled.
    void previewed(const std::map<std::string, rigtailor::source::JiggleChainSettings>& settingsByBone);

private:
    std::vector<Row> listRows() const override;
    std::vector<std::string> listStoredKeys() const override;
    void updateEditor(const std::string& key) override;
    void resetRow(source::PortSettings& settings, const std::string& key) const override;
    source::JiggleChainSettings getEffectiveSettings(const source::JiggleChainEntry& chain) const;
    void applyEdit(source::JiggleChainSettings& target) const;

    widgets::SettingsForm<source::JiggleChainSettings>* m_form;
    source::JiggleChainSettings m_displayed;
};

}  // namespace rigtailor::ui::workspaces
