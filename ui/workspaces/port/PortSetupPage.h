#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/port/PortController.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>

namespace rigtailor::ui::workspaces {

/// The settings that apply to the whole port: its target, size, names and parts.
class PortSetupPage : public QWidget {
    Q_OBJECT
public:
    explicit PortSetupPage(PortController& controller);

signals:
    /// Emitted by the Stock Size button.
    void stockHeightRequested();

private:
    using PartOption = std::optional<bool> source::PortSettings::*;

    void createChoices();
    void createHeightControls();
    void createTextFields();
    QLayout* createPartOptions();
    void updatePage();

    PortController& m_controller;
    QFormLayout* m_form = new QFormLayout(this);
    QComboBox* m_target = widgets::createComboBox("portTarget", tr("Port to"));
    QComboBox* m_animations = widgets::createComboBox("portAnimations", tr("Animations"));
    QDoubleSpinBox* m_height = new QDoubleSpinBox;
    QPushButton* m_originalSize = widgets::createButton("portOriginalHeight", tr("Original Height"));
    QPushButton* m_stockSize = widgets::createButton("portStockHeight", tr("Stock Size"));
    QLineEdit* m_name = new QLineEdit;
    QLineEdit* m_author = new QLineEdit;
    QLineEdit* m_directory = new QLineEdit;
    QToolButton* m_browse =
        widgets::createIconButton("portBrowse", widgets::IconId::Directory, tr("Select the output directory"));
    QComboBox* m_textureSize = widgets::createComboBox("portTextureSize", tr("Textures"));
    QSpinBox* m_boneLimit = new QSpinBox;
    std::vector<std::pair<QCheckBox*, PartOption>> m_parts;
};

}  // namespace rigtailor::ui::workspaces
