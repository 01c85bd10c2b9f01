#include "ui/workspaces/game/AppearancePane.h"

#include "core/source/References.h"
#include "ui/session/QtText.h"
#include "ui/widgets/Foldout.h"

#include <QHeaderView>

namespace rigtailor::ui::workspaces {

AppearancePane::AppearancePane(ModelPreview& preview, bool showsBodyGroups)
    : m_preview(preview), m_showsBodyGroups(showsBodyGroups),
      m_weapon(createToggle("showWeapon", tr("Weapon"), &PreviewOptions::showsWeapon)),
      m_jiggle(createToggle("simulateJiggle", tr("Jiggle bones"), &PreviewOptions::simulatesJiggle)),
      m_collision(createToggle("showCollision", tr("Collision model"), &PreviewOptions::showsCollision)),
      m_playerCamera(createToggle("usePlayerCamera", tr("Player's camera"), &PreviewOptions::usesPlayerCamera)) {
    m_warnings->setObjectName("appearanceWarnings");
    m_jointLimits->setRootIsDecorated(false);
    m_jointLimits->setFixedHeight(11 * fontMetrics().height());
    m_jointLimits->setToolTip(tr("Joint limits, in degrees about the bone's axes"));
    QPushButton* reset = widgets::createButton("resetFlexes", tr("Reset"));
    auto* flexContent = new QWidget;
    widgets::createColumn(flexContent, 0, {m_flexes})->addLayout(widgets::createRow({reset, nullptr}));
    m_flexSection = new widgets::Foldout("flexControllers", tr("Flex controllers"), flexContent);

    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    QVBoxLayout* column = widgets::createColumn(this, 0);
    m_selectorForm->setVerticalSpacing(2);
    column->addLayout(m_selectorForm);
    column->addLayout(widgets::createRow({m_playerCamera, m_weapon, m_jiggle, m_collision, nullptr}));
    for (QWidget* widget : std::initializer_list<QWidget*>{m_jointLimits, m_warnings, m_flexSection}) {
        column->addWidget(widget);
    }
    connect(reset, &QPushButton::clicked, this, [this] { m_preview.setOption(&PreviewOptions::flexValues, {}); });
    connect(m_flexes, &ValueSliders::valueEdited, this, [this](const std::string& name, double value) {
        mdl::FlexValues values = m_preview.options().flexValues;
        values[name] = value;
        m_preview.setOption(&PreviewOptions::flexValues, values);
    });
    connect(&preview, &ModelPreview::changed, this, &AppearancePane::updatePanel);
    updatePanel();
}

QCheckBox* AppearancePane::createToggle(const char* name, const QString& text, bool PreviewOptions::* option) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setChecked(m_preview.options().*option);
    connect(box, &QCheckBox::clicked, this, [this, option](bool isChecked) { m_preview.setOption(option, isChecked); });
    connect(&m_preview, &ModelPreview::changed, box,
            [this, box, option] { box->setChecked(m_preview.options().*option); });
    return box;
}

void AppearancePane::addSelector(const char* name, const QString& label, const QStringList& items,
                                 std::function<size_t()> getRow,
                                 const std::function<void(PreviewOptions&, int)>& setRow) {
    if (items.size() < 2) {
        return;
    }
    QComboBox* box = widgets::createComboBox(name, label);
    box->addItems(items);
    m_selectorForm->addRow(widgets::createLabel(fontMetrics().elidedText(label, Qt::ElideMiddle, 130)), box);
    m_selectors.emplace_back(box, std::move(getRow));
    connect(box, &QComboBox::activated, this, [this, setRow](int row) {
        PreviewOptions options = m_preview.options();
        setRow(options, row);
        m_preview.setOptions(options);
    });
}

void AppearancePane::createSelectors(const mdl::ModelAppearance& appearance) {
    const QWidget* focused = focusWidget();
    const QString focusedName = focused != nullptr && focused->hasFocus() ? focused->objectName() : QString();
    m_selectors.clear();
    while (m_selectorForm->rowCount() > 0) {
        m_selectorForm->removeRow(0);
    }
    QStringList skins;
    for (size_t skin = 0; skin < appearance.skins.size(); ++skin) {
        skins << tr("Skin %1").arg(skin);
    }
    addSelector(
        "skin", tr("Skin"), skins, [this] { return m_preview.options().variant.skin; },
        [](PreviewOptions& options, int row) { options.variant.skin = row; });
    QStringList lods;
    for (const double distance : appearance.lodDistances) {
        lods << (lods.isEmpty() ? tr("LOD 0") : tr("LOD %1, from %2").arg(lods.size()).arg(distance));
    }
    addSelector(
        "lod", tr("LOD"), lods, [this] { return m_preview.options().variant.lod; },
        [](PreviewOptions& options, int row) { options.variant.lod = row; });
    for (const BodyGroup& group : appearance.model.bodyGroups) {
        QStringList submodels;
        for (const Submodel& submodel : m_showsBodyGroups ? group.submodels : std::vector<Submodel>()) {
            submodels << toQString(submodel.name);
        }
        const auto getRow = [this, name = group.name] {
            return static_cast<size_t>(auto(m_preview.options().bodyGroups)[name]);
        };
        addSelector("previewBodyGroup", toQString(group.name), submodels, getRow,
                    [name = group.name](PreviewOptions& options, int row) { options.bodyGroups[name] = row; });
    }
    if (auto* box = focusedName.isEmpty() ? nullptr : findChild<QComboBox*>(focusedName)) {
        box->setFocus();
    }
}

void AppearancePane::listJointLimits(const mdl::ModelAppearance& appearance) {
    m_jointLimits->clear();
    for (const mdl::CollisionSolid& solid : appearance.collisionSolids) {
        QStringList cells{toQString(source::getShortBoneName(appearance.model.bones[solid.bone].name))};
        for (int axis = 0; solid.jointLimits && axis < 3; ++axis) {
            cells << tr("%1 to %2")
                         .arg(formatQNumber(solid.jointLimits->min()[axis], 0),
                              formatQNumber(solid.jointLimits->max()[axis], 0));
        }
        m_jointLimits->addTopLevelItem(new QTreeWidgetItem(cells));
    }
    m_jointLimits->header()->resizeSections(QHeaderView::ResizeToContents);
}

void AppearancePane::updatePanel() {
    static const mdl::ModelAppearance noAppearance;
    const source::DisplayModel* display = m_preview.display();
    const mdl::ModelAppearance& appearance = display != nullptr ? display->appearance : noAppearance;
    if (display == nullptr || display->model != m_listedModel.lock()) {
        m_listedModel = display != nullptr ? display->model : nullptr;
        createSelectors(appearance);
        listJointLimits(appearance);
    }
    for (const auto& [box, getRow] : m_selectors) {
        box->setCurrentIndex(static_cast<int>(getRow()));
    }
    const PreviewScene* scene = m_preview.scene().get();
    m_weapon->setVisible(scene != nullptr && scene->player);
    m_jiggle->setVisible(scene != nullptr && !scene->model.jiggleRules.empty());
    m_playerCamera->setVisible(scene != nullptr && scene->viewModel);
    m_collision->setVisible(!appearance.collisionSolids.empty());
    m_jointLimits->setVisible(!appearance.collisionSolids.empty() && m_preview.options().showsCollision);

    std::vector<ValueSliders::Range> ranges;
    std::vector<double> values;
    for (const mdl::FlexController& controller : appearance.flexRules.controllers) {
        ranges.push_back(
            {controller.name, std::min(controller.min, controller.max), std::max(controller.min, controller.max)});
        values.push_back(mdl::getControllerValue(controller, m_preview.options().flexValues));
    }
    m_flexes->setValues(ranges, values);
    m_flexSection->setVisible(!ranges.empty());

    QStringList warnings;
    for (const Diagnostic& diagnostic : m_preview.getDisplayDiagnostics()) {
        if (diagnostic.severity != Severity::Info) {
            warnings << QString("%1: %2").arg(formatLocation(diagnostic.location), toQString(diagnostic.message));
        }
    }
    m_warnings->setText(warnings.mid(0, 3).join('\n'));
    m_warnings->setVisible(!warnings.isEmpty());
}

}  // namespace rigtailor::ui::workspaces
