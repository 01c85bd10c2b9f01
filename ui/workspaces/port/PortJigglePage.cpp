#include "ui/workspaces/port/PortJigglePage.h"

#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {

using source::JiggleChainEntry;
using source::JiggleChainSettings;

PortJigglePage::PortJigglePage(PortController& controller)
    : PortListPage(controller, "portJiggleChains", {tr("Chain"), tr("Motion")},
                   tr("Play a sequence to see the motion. Edits apply to all selected rows."),
                   tr("The model has no bones that could jiggle, or jiggle bones are off in Setup.")),
      m_form(createEffectiveValueForm<JiggleChainSettings>({"preset"})) {
    setEditor(m_form);
    connect(m_form, &widgets::SchemaForm::edited, this, [this] {
        editSelection(
            [this](source::PortSettings& settings, const std::string& key) { applyEdit(settings.jiggleChains[key]); });
    });
    connect(m_form, &widgets::SchemaForm::previewed, this, [this] {
        const std::vector<std::string> keys = listSelectedKeys();
        std::map<std::string, JiggleChainSettings> settingsByBone;
        for (const JiggleChainEntry& chain : this->controller().findPlan()->plan.inventory.jiggleChains) {
            if (std::ranges::contains(keys, chain.key)) {
                for (const std::string& bone : chain.boneNames) {
                    applyEdit(settingsByBone[bone]);
                }
            }
        }
        emit previewed(settingsByBone);
    });
    connect(m_form, &widgets::SchemaForm::cancelled, this, [this] { emit previewed({}); });
}

void PortJigglePage::applyEdit(JiggleChainSettings& target) const {
    using T = JiggleChainSettings;
    const T edited = m_form->getValue();
    // A new preset discards the values that would override it.
    if (edited.preset != m_displayed.preset) {
        target = {.isEnabled = edited.preset ? true : target.isEnabled, .preset = edited.preset};
    }
    copyChangedMembers(target, m_displayed, edited, &T::isEnabled, &T::stiffness, &T::damping, &T::tipMass,
                       &T::maxAngleDegrees);
}

JiggleChainSettings PortJigglePage::getEffectiveSettings(const JiggleChainEntry& chain) const {
    const auto roundToTenth = [](double value) { return std::round(10 * value) / 10; };
    JiggleChainSettings settings = getSettingsEntry(controller().settings().jiggleChains, chain.key);
    settings.isEnabled = settings.isEnabled.value_or(chain.isEnabled);
    settings.preset = settings.preset ? settings.preset : chain.preset;
    settings.stiffness = settings.stiffness.value_or(roundToTenth(chain.values.stiffness));
    settings.damping = settings.damping.value_or(roundToTenth(chain.values.damping));
    settings.tipMass = settings.tipMass.value_or(roundToTenth(chain.values.tipMass));
    settings.maxAngleDegrees = settings.maxAngleDegrees.value_or(roundToTenth(chain.values.maxAngleDegrees));
    return settings;
}

std::vector<PortListPage::Row> PortJigglePage::listRows() const {
    std::vector<Row> rows;
    if (const PlannedPort* port = controller().findPlan();
        port != nullptr && controller().settings().omitsJiggleBones != true) {
        const std::array presetLabels{tr("Hair"), tr("Cloth"), tr("Tail"), tr("Stiff"), tr("Soft")};
        for (const JiggleChainEntry& chain : port->plan.inventory.jiggleChains) {
            const JiggleChainSettings settings = getEffectiveSettings(chain);
            const QString motion =
                settings.preset ? presetLabels.at(static_cast<size_t>(*settings.preset)) : tr("The model's");
            const QString boneCount = formatCountLabel(chain.boneNames.size(), tr("1 bone"), tr("%L1 bones"));
            rows.push_back({chain.key, tr("%1, %2").arg(*settings.isEnabled ? motion : tr("Off"), boneCount),
                            controller().settings().jiggleChains.contains(chain.key), !*settings.isEnabled});
        }
    }
    return rows;
}

std::vector<std::string> PortJigglePage::listStoredKeys() const {
    return {std::from_range, controller().settings().jiggleChains | std::views::keys};
}

void PortJigglePage::updateEditor(const std::string& key) {
    m_displayed = getEffectiveSettings(
        *std::ranges::find(controller().findPlan()->plan.inventory.jiggleChains, key, &JiggleChainEntry::key));
    m_form->setValue(m_displayed);
}

void PortJigglePage::resetRow(source::PortSettings& settings, const std::string& key) const {
    settings.jiggleChains.erase(key);
}

}  // namespace rigtailor::ui::workspaces
