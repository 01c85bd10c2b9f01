#include "ui/workspaces/port/PortFlexPage.h"

#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {

using source::MorphRole;
using source::PortMorphEntry;
using source::PortMorphSettings;

PortFlexPage::PortFlexPage(PortController& controller)
    : PortListPage(controller, "portMorphs", {tr("Morph"), tr("Flex controller")},
                   tr("A flex can be posed in the game. Bake a morph that only changes the body's shape."),
                   tr("The model has no morphs.")),
      m_testWeight(new QSlider(Qt::Horizontal)), m_form(createEffectiveValueForm<PortMorphSettings>()) {
    m_testWeight->setObjectName("portFlexTest");
    m_testWeight->setAccessibleName(tr("Test"));
    m_testWeight->setToolTip(tr("Shows the selected flex in the preview. It does not change the port"));
    m_testWeight->setRange(0, 100);
    m_testWeight->setFocusPolicy(Qt::TabFocus);
    auto* editor = new QWidget;
    widgets::createColumn(editor, 0, {m_form})
        ->insertLayout(0, widgets::createRow({widgets::createLabel(tr("Test")), m_testWeight}));
    setEditor(editor);
    connect(m_testWeight, &QSlider::valueChanged, this, &PortFlexPage::previewWeight);
    connect(m_form, &widgets::SchemaForm::edited, this, [this] {
        editSelection([this](source::PortSettings& settings, const std::string& key) {
            const auto& morphs = this->controller().findPlan()->plan.inventory.morphs;
            settings.morphs.try_emplace(key, std::ranges::find(morphs, key, &PortMorphEntry::key)->applied);
            copyChangedMembers(settings.morphs[key], m_displayed, m_form->getValue(), &PortMorphSettings::role,
                               &PortMorphSettings::weight);
        });
    });
}

std::vector<PortListPage::Row> PortFlexPage::listRows() const {
    std::vector<Row> rows;
    if (const PlannedPort* port = controller().findPlan()) {
        const auto& stored = controller().settings().morphs;
        for (const PortMorphEntry& morph : port->plan.inventory.morphs) {
            const MorphRole role = getSettingsEntry(stored, morph.key, morph.applied).role;
            QString detail = role == MorphRole::Baked ? tr("Baked") : tr("Left out");
            if (role == MorphRole::Flex) {
                detail = morph.omissionReason.empty() ? toQString(morph.controller)
                                                      : tr("None: %1").arg(toQString(morph.omissionReason));
            }
            rows.push_back(
                {morph.key, detail, stored.contains(morph.key), role != MorphRole::Baked && morph.controller.empty()});
        }
    }
    return rows;
}

std::vector<std::string> PortFlexPage::listStoredKeys() const {
    return {std::from_range, controller().settings().morphs | std::views::keys};
}

void PortFlexPage::updateEditor(const std::string& key) {
    const PortMorphEntry& morph =
        *std::ranges::find(controller().findPlan()->plan.inventory.morphs, key, &PortMorphEntry::key);
    m_displayed = getSettingsEntry(controller().settings().morphs, key, morph.applied);
    m_form->setValue(m_displayed);
    m_form->findChild<QWidget*>("weight")->parentWidget()->setEnabled(m_displayed.role == MorphRole::Baked);
    m_testWeight->setEnabled(!morph.controller.empty());
    const std::string previous = std::exchange(m_controllerName, morph.controller);
    if (previous != morph.controller && m_testWeight->value() > 0) {
        emit weightPreviewed(previous, 0);
        previewWeight();
    }
}

void PortFlexPage::previewWeight() {
    emit weightPreviewed(m_controllerName, m_testWeight->value() / 100.0);
}

void PortFlexPage::resetRow(source::PortSettings& settings, const std::string& key) const {
    settings.morphs.erase(key);
}

}  // namespace rigtailor::ui::workspaces
