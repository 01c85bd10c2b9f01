#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/game/ModelPreview.h"
#include "ui/workspaces/game/ValueSliders.h"

#include <QCheckBox>
#include <QFormLayout>

namespace rigtailor::ui::workspaces {

/// Selects the preview's skin, LOD, body groups and flex controller values, and toggles its weapon, jiggle bones,
/// collision model and first-person camera. It shows only the controls that apply to the model.
class AppearancePane : public QWidget {
    Q_OBJECT
public:
    /// Omit the body groups if the project selects them.
    explicit AppearancePane(ModelPreview& preview, bool showsBodyGroups = true);

private:
    QCheckBox* createToggle(const char* name, const QString& text, bool PreviewOptions::* option);
    void addSelector(const char* name, const QString& label, const QStringList& items, std::function<size_t()> getRow,
                     const std::function<void(PreviewOptions&, int)>& setRow);
    void createSelectors(const mdl::ModelAppearance& appearance);
    void listJointLimits(const mdl::ModelAppearance& appearance);
    void updatePanel();

    ModelPreview& m_preview;
    bool m_showsBodyGroups;
    std::weak_ptr<const Model> m_listedModel;
    QFormLayout* m_selectorForm = new QFormLayout;
    std::vector<std::pair<QComboBox*, std::function<size_t()>>> m_selectors;
    QCheckBox* m_weapon;
    QCheckBox* m_jiggle;
    QCheckBox* m_collision;
    QCheckBox* m_playerCamera;
    QTreeWidget* m_jointLimits = widgets::createTreeWidget("jointLimits", {tr("Solid"), "X", "Y", "Z"});
    ValueSliders* m_flexes = new ValueSliders("flex_");
    QWidget* m_flexSection = nullptr;
    QLabel* m_warnings = widgets::createParagraph({}, widgets::TextRole::Secondary);
};

}  // namespace rigtailor::ui::workspaces
