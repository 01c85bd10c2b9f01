#include "ui/workspaces/port/PortMaterialPage.h"

#include "core/base/Text.h"

#include <QLineEdit>

namespace rigtailor::ui::workspaces {
namespace {

using source::PortMaterialSettings;

const Material& findMaterialByKey(const Model& model, const std::string& key) {
    return *std::ranges::find(model.materials, key,
                              [](const Material& material) { return toValidUtf8(material.name); });
}

}  // namespace

PortMaterialPage::PortMaterialPage(PortController& controller)
    : PortListPage(controller, "portMaterials", {tr("Material"), tr("Converted with")},
                   tr("Edits apply to all selected rows."), tr("The model has no materials, so it is gray.")),
      m_form(createEffectiveValueForm<PortMaterialSettings>()) {
    setEditor(m_form);
    connect(m_form, &widgets::SchemaForm::edited, this, [this] {
        using T = PortMaterialSettings;
        T edited = m_form->getValue();
        for (fs::path* path : {&edited.baseTexture, &edited.normalTexture, &edited.emissiveTexture}) {
            *path = this->controller().resolvePath(*path);
        }
        editSelection([&](source::PortSettings& settings, const std::string& key) {
            copyChangedMembers(settings.materials[key], m_displayed, edited, &T::baseTexture, &T::normalTexture,
                               &T::emissiveTexture, &T::roughness, &T::metallic, &T::isToon, &T::isDoubleSided,
                               &T::alphaMode, &T::usesPlayerColor);
            if (settings.materials[key] == T()) {
                settings.materials.erase(key);
            }
        });
    });
}

std::vector<std::string> PortMaterialPage::listMaterialKeys(const Model& model) {
    std::set<int> used;
    for (const Mesh& mesh : model.meshes) {
        used.insert_range(mesh.parts | std::views::transform(&MeshPart::material));
    }
    // The other materials of a Source model belong to its skins.
    if (model.format == FileFormat::Qc || model.format == FileFormat::Mdl) {
        used.insert_range(std::views::iota(0, static_cast<int>(model.materials.size())));
    }
    used.erase(-1);
    std::vector<std::string> keys;
    std::set<std::string> listed;
    for (const int material : used) {
        if (std::string key = toValidUtf8(model.materials[material].name); listed.insert(key).second) {
            keys.push_back(std::move(key));
        }
    }
    return keys;
}

PortMaterialSettings PortMaterialPage::getEffectiveSettings(const std::string& key) const {
    constexpr std::array alphaModeNames{"opaque", "mask", "blend"};
    const auto roundToPercent = [](float value) { return std::round(100 * std::clamp(value, 0.0F, 1.0F)) / 100.0; };
    const Material& material = findMaterialByKey(*controller().findModel(), key);
    PortMaterialSettings settings = getSettingsEntry(controller().settings().materials, key);
    settings.roughness = settings.roughness.value_or(roundToPercent(material.roughness));
    settings.metallic = settings.metallic.value_or(roundToPercent(material.metallic));
    settings.isToon = settings.isToon.value_or(material.toon || material.isUnlit);
    settings.isDoubleSided = settings.isDoubleSided.value_or(material.isDoubleSided);
    settings.alphaMode = settings.alphaMode.value_or(alphaModeNames.at(static_cast<size_t>(material.alphaMode)));
    return settings;
}

std::vector<PortListPage::Row> PortMaterialPage::listRows() const {
    std::vector<Row> rows;
    for (const std::string& key : listMaterialKeys(*controller().findModel())) {
        const Material& material = findMaterialByKey(*controller().findModel(), key);
        const PortMaterialSettings settings = getEffectiveSettings(key);
        const bool hasTexture = material.texture >= 0 || !settings.baseTexture.empty();
        QStringList features{hasTexture ? tr("Texture") : tr("Flat color")};
        if (!hasTexture && !material.textureFileName.empty()) {
            features = {tr("Missing texture")};
        }
        if (material.normalTexture.texture >= 0 || !settings.normalTexture.empty()) {
            features << tr("normal map");
        }
        if (*settings.isToon) {
            features << tr("toon");
        }
        if (settings.usesPlayerColor) {
            features << tr("player color");
        }
        rows.push_back({key, features.join(", "), controller().settings().materials.contains(key)});
    }
    return rows;
}

std::vector<std::string> PortMaterialPage::listStoredKeys() const {
    return {std::from_range, controller().settings().materials | std::views::keys};
}

void PortMaterialPage::updateEditor(const std::string& key) {
    m_displayed = getEffectiveSettings(key);
    m_form->setValue(m_displayed);
    const Material& material = findMaterialByKey(*controller().findModel(), key);
    for (const auto& [field, texture] : {std::pair{"base_texture", material.texture},
                                         {"normal_texture", material.normalTexture.texture},
                                         {"emissive_texture", material.emissiveTexture.texture}}) {
        m_form->findChild<QLineEdit*>(field)->setPlaceholderText(texture >= 0 ? tr("The model's") : tr("None"));
    }
}

void PortMaterialPage::resetRow(source::PortSettings& settings, const std::string& key) const {
    settings.materials.erase(key);
}

}  // namespace rigtailor::ui::workspaces
