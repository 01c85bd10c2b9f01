#include "ui/workspaces/port/PortMeshPage.h"

#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {

using source::PortMeshSettings;

PortMeshPage::PortMeshPage(PortController& controller)
    : PortListPage(controller, "portMeshes", {tr("Mesh"), tr("In the game")},
                   tr("Players can switch a toggle off or on. Of the alternatives with the same body group, one is "
                      "visible at a time."),
                   tr("The model has no meshes.")),
      m_form(createEffectiveValueForm<PortMeshSettings>()) {
    setEditor(m_form);
    connect(m_form, &widgets::SchemaForm::edited, this, [this] {
        editSelection([this](source::PortSettings& settings, const std::string& key) {
            PortMeshSettings mesh = getEffectiveSettings(key);
            copyChangedMembers(mesh, m_displayed, m_form->getValue(), &PortMeshSettings::role,
                               &PortMeshSettings::group);
            settings.meshes[key] = mesh;
        });
    });
}

PortMeshSettings PortMeshPage::getEffectiveSettings(const std::string& key) const {
    const std::vector<source::PortMeshEntry>& meshes = controller().findPlan()->plan.inventory.meshes;
    return getSettingsEntry(controller().settings().meshes, key,
                            std::ranges::find(meshes, key, &source::PortMeshEntry::key)->defaults);
}

std::vector<PortListPage::Row> PortMeshPage::listRows() const {
    std::vector<Row> rows;
    if (const PlannedPort* port = controller().findPlan()) {
        const std::array labels{tr("Always shown"), tr("Toggle, on"), tr("Toggle, off"), tr("Alternative"),
                                tr("Left out")};
        for (const source::PortMeshEntry& mesh : port->plan.inventory.meshes) {
            const auto [role, group] = getSettingsEntry(controller().settings().meshes, mesh.key, mesh.defaults);
            const bool hasGroup =
                !group.empty() && role != source::MeshRole::Always && role != source::MeshRole::Omitted;
            const QString& label = labels.at(static_cast<size_t>(role));
            rows.push_back({mesh.key, hasGroup ? tr("%1: %2").arg(label, toQString(group)) : label,
                            controller().settings().meshes.contains(mesh.key), role == source::MeshRole::Omitted});
        }
    }
    return rows;
}

std::vector<std::string> PortMeshPage::listStoredKeys() const {
    return {std::from_range, controller().settings().meshes | std::views::keys};
}

void PortMeshPage::updateEditor(const std::string& key) {
    m_displayed = getEffectiveSettings(key);
    m_form->setValue(m_displayed);
}

void PortMeshPage::resetRow(source::PortSettings& settings, const std::string& key) const {
    settings.meshes.erase(key);
}

}  // namespace rigtailor::ui::workspaces
