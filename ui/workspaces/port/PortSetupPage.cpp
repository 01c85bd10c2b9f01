#include "ui/workspaces/port/PortSetupPage.h"

#include "core/source/port/Survivors.h"
#include "ui/session/QtText.h"
#include "ui/workspaces/CheckBox.h"

#include <QFileDialog>

namespace rigtailor::ui::workspaces {

using namespace widgets;
using source::PortSettings;

namespace {

constexpr int defaultPortTextureSize = 4096;

std::optional<std::string> toOptionalText(const QString& text) {
    return text.trimmed().isEmpty() ? std::nullopt : std::optional(text.trimmed().toStdString());
}

QString formatAnimationSet(std::string_view referenceId) {
    return referenceId == "hl2_female" ? PortSetupPage::tr("Female") : PortSetupPage::tr("Male");
}

}  // namespace

PortSetupPage::PortSetupPage(PortController& controller) : m_controller(controller) {
    createChoices();
    createHeightControls();
    createTextFields();
    m_form->setContentsMargins({});
    m_form->setSpacing(panelSpacing - 2);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    m_form->addRow(tr("Port to"), m_target);
    m_form->addRow(tr("Animations"), m_animations);
    m_form->addRow(tr("Height"), m_height);
    m_form->addRow(QString(), createRow({m_originalSize, m_stockSize}));
    m_form->addRow(tr("Name"), m_name);
    m_form->addRow(tr("Author"), m_author);
    m_form->addRow(tr("Directory"), createRow({m_directory, m_browse}));
    m_form->addRow(tr("Include"), createPartOptions());
    m_form->addRow(tr("Textures"), m_textureSize);
    m_form->addRow(tr("Bone limit"), m_boneLimit);
    connect(&controller, &PortController::changed, this, &PortSetupPage::updatePage);
}

void PortSetupPage::createChoices() {
    m_target->addItem(tr("Garry's Mod"), QString(""));
    for (const source::Survivor& survivor : source::survivors) {
        const QString name = toQString(survivor.name);
        m_target->addItem(tr("Left 4 Dead 2: %1").arg(name.first(1).toUpper() + name.sliced(1)), name);
    }
    connect(m_target, &QComboBox::activated, this, [this] {
        m_controller.editSettings([this](PortSettings& settings) {
            settings.survivor = toOptionalText(m_target->currentData().toString());
            if (settings.survivor) {
                settings.reference.reset();
            }
        });
    });
    m_animations->addItem(QString(), QString(""));
    for (const source::PlayerAnimations& set : source::playerAnimations) {
        m_animations->addItem(tr("%1 (%2)").arg(formatAnimationSet(set.referenceId), toQString(set.includedModel)),
                              toQString(set.referenceId));
    }
    connect(m_animations, &QComboBox::activated, this, [this] {
        m_controller.editSettings([this](PortSettings& settings) {
            settings.reference = toOptionalText(m_animations->currentData().toString());
        });
    });
    for (int size = defaultPortTextureSize; size >= 256; size /= 2) {
        m_textureSize->addItem(tr("Up to %1 pixels").arg(size), size);
    }
    connect(m_textureSize, &QComboBox::activated, this, [this] {
        m_controller.editSettings(
            [this](PortSettings& settings) { settings.maxTextureSize = m_textureSize->currentData().toInt(); });
    });
    const Schema& boneLimit = *PortSettings::getSchema().findChild("bone_limit");
    m_boneLimit->setObjectName("portBoneLimit");
    m_boneLimit->setRange(static_cast<int>(boneLimit.minimum), static_cast<int>(boneLimit.maximum));
    m_boneLimit->setToolTip(tr("Garry's Mod's compiler takes 255 bones, and others 127. A survivor has at most 127"));
    m_boneLimit->setKeyboardTracking(false);
    connect(m_boneLimit, &QSpinBox::valueChanged, this, [this](int count) {
        m_controller.editSettings([count](PortSettings& settings) { settings.boneLimit = count; });
    });
}

void PortSetupPage::createHeightControls() {
    m_height->setObjectName("portHeight");
    m_height->setRange(source::minPortHeight, source::maxPortHeight);
    m_height->setDecimals(1);
    m_height->setSuffix(tr(" units"));
    m_height->setKeyboardTracking(false);
    m_originalSize->setToolTip(tr("The size that the file gives, at 2.54 cm per unit"));
    m_stockSize->setToolTip(tr("As tall as the stock character"));
    connect(m_height, &QDoubleSpinBox::valueChanged, this, [this](double units) {
        m_controller.editSettings([units](PortSettings& settings) { settings.height = units; });
    });
    connect(m_originalSize, &QPushButton::clicked, this, [this] {
        m_controller.editSettings([units = m_controller.getOriginalHeight()](PortSettings& settings) {
            settings.height = source::getDefaultPortHeight(units) == units ? std::nullopt : std::optional(units);
        });
    });
    connect(m_stockSize, &QPushButton::clicked, this, &PortSetupPage::stockHeightRequested);
}

void PortSetupPage::createTextFields() {
    const auto connectField = [this](QLineEdit* field, const char* name, const auto& store) {
        field->setObjectName(name);
        connect(&m_controller, &PortController::modelReplaced, field, [field] { field->setModified(false); });
        connect(field, &QLineEdit::editingFinished, this, [this, field, store] {
            if (field->isModified() && m_controller.findModel() != nullptr) {
                field->setModified(false);
                m_controller.editSettings([&](PortSettings& settings) { store(settings, field->text().trimmed()); });
            }
        });
    };
    const auto storeDirectory = [this](PortSettings& settings, const QString& text) {
        settings.directory = text.isEmpty() ? std::nullopt : std::optional(m_controller.resolvePath(toFsPath(text)));
    };
    connectField(m_name, "portName",
                 [](PortSettings& settings, const QString& text) { settings.name = toOptionalText(text); });
    connectField(m_author, "portAuthor",
                 [](PortSettings& settings, const QString& text) { settings.author = toOptionalText(text); });
    connectField(m_directory, "portDirectory", storeDirectory);
    m_name->setToolTip(tr("For the files, and for the game's player model menu"));
    m_author->setPlaceholderText(tr("Optional"));
    m_author->setToolTip(
        tr("Becomes a directory in the game's paths, so that they differ from those of other add-ons"));
    m_directory->setAccessibleName(tr("Directory"));
    connect(m_browse, &QToolButton::clicked, this, [this, storeDirectory] {
        const QString directory = QFileDialog::getExistingDirectory(
            this, tr("Directory for the Add-on's Sources"), toQtPath(m_controller.options().directory.parent_path()));
        if (!directory.isEmpty()) {
            m_controller.editSettings([&](PortSettings& settings) { storeDirectory(settings, directory); });
        }
    });
}

QLayout* PortSetupPage::createPartOptions() {
    m_parts = {{createCheckBox("portArms", tr("Arms")), &PortSettings::omitsArms},
               {createCheckBox("portJiggle", tr("Jiggle bones")), &PortSettings::omitsJiggleBones},
               {createCheckBox("portNpcs", tr("NPCs")), &PortSettings::omitsNpcs},
               {createCheckBox("portFlexes", tr("Flexes")), &PortSettings::omitsFlexes},
               {createCheckBox("portLods", tr("LODs")), &PortSettings::omitsLods}};
    m_parts.front().first->setToolTip(tr("The first-person arms"));
    m_parts.back().first->setToolTip(tr("Simpler meshes for a distance, if the model has over 20,000 triangles"));
    auto* grid = new QGridLayout;
    grid->setSpacing(4);
    for (int index = 0; const auto& [box, option] : m_parts) {
        grid->addWidget(box, index / 2, index % 2);
        ++index;
        connect(box, &QCheckBox::clicked, this, [this, member = option](bool isIncluded) {
            m_controller.editSettings(
                [&](PortSettings& settings) { settings.*member = isIncluded ? std::nullopt : std::optional(true); });
        });
    }
    return grid;
}

void PortSetupPage::updatePage() {
    if (m_controller.findModel() == nullptr) {
        return;
    }
    const PortSettings& settings = m_controller.settings();
    const PlannedPort* port = m_controller.findPlan();
    const double height = m_controller.getSelectedHeight();
    const double originalHeight = m_controller.getOriginalHeight();
    m_target->setCurrentIndex(m_target->findData(toQString(settings.survivor.value_or(""))));
    m_animations->setCurrentIndex(
        settings.survivor ? 0 : std::max(m_animations->findData(toQString(settings.reference.value_or(""))), 0));
    const bool hasBestFit = port != nullptr && !m_controller.isPlanning() && m_animations->currentIndex() == 0;
    const QString bestFit =
        hasBestFit ? tr("Best fit: %1").arg(formatAnimationSet(port->plan.referenceId)) : tr("Best fit");
    m_animations->setItemText(0, settings.survivor ? tr("The survivor's") : bestFit);
    m_animations->setEnabled(!settings.survivor);
    const QSignalBlocker heightBlocker(m_height);
    const QSignalBlocker boneLimitBlocker(m_boneLimit);
    // A finished plan also calls this function, and must not discard what the user is typing.
    if (std::abs(m_height->value() - height) > 0.05) {
        m_height->setValue(height);
    }
    if (m_boneLimit->value() != m_controller.options().boneLimit) {
        m_boneLimit->setValue(m_controller.options().boneLimit);
    }
    m_originalSize->setEnabled(height != originalHeight && originalHeight >= source::minPortHeight &&
                               originalHeight <= source::maxPortHeight);
    for (const auto& [field, text] : {std::pair{m_name, toQString(m_controller.options().name)},
                                      {m_author, toQString(settings.author.value_or(""))},
                                      {m_directory, formatNativePath(m_controller.options().directory)}}) {
        if (!field->isModified() && field->text() != text) {
            field->setText(text);
        }
    }
    m_directory->setToolTip(escapeToolTip(m_directory->text()));
    const int textureSize = settings.maxTextureSize.value_or(defaultPortTextureSize);
    if (m_textureSize->findData(textureSize) < 0) {
        m_textureSize->addItem(tr("Up to %1 pixels").arg(textureSize), textureSize);
    }
    m_textureSize->setCurrentIndex(m_textureSize->findData(textureSize));
    for (const auto& [box, option] : m_parts) {
        box->setEnabled(option != &PortSettings::omitsNpcs || !settings.survivor);
        box->setChecked(box->isEnabledTo(this) && settings.*option != true);
    }
}

}  // namespace rigtailor::ui::workspaces
