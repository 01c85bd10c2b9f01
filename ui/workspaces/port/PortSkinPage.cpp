#include "ui/workspaces/port/PortSkinPage.h"

#include "ui/session/QtText.h"
#include "ui/workspaces/port/PortMaterialPage.h"

#include <QFileDialog>
#include <QHeaderView>

namespace rigtailor::ui::workspaces {

using namespace widgets;

PortSkinPage::PortSkinPage(PortController& controller) : m_controller(controller) {
    m_name->setObjectName("portSkinName");
    m_name->setAccessibleName(tr("Name"));
    m_textures->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_textures->setRootIsDecorated(false);
    m_textures->header()->setSectionResizeMode(QHeaderView::Stretch);
    QVBoxLayout* editor = createColumn(m_editor, 0);
    editor->addLayout(createRow({createLabel(tr("Name")), m_name}));
    editor->addWidget(m_textures, 1);
    editor->addLayout(createRow({m_assign, m_clear}));
    QVBoxLayout* column = createColumn(
        this, 0,
        {createParagraph(
            tr("A skin is another set of textures that players can select. The model's own skins are kept."),
            TextRole::Secondary)});
    column->addLayout(createRow({m_skins, m_remove, m_add}));
    column->addWidget(m_editor, 100);
    column->addStretch(1);
    connectControls();
}

void PortSkinPage::connectControls() {
    connect(&m_controller, &PortController::changed, this, &PortSkinPage::updatePage);
    connect(&m_controller, &PortController::modelReplaced, this, [this] { m_name->setModified(false); });
    connect(m_skins, &QComboBox::activated, this, [this](int index) {
        m_name->setModified(false);
        updatePage();
        emit skinSelected(m_skins->count() - 1 - index);
    });
    connect(m_add, &QPushButton::clicked, this, [this] {
        m_controller.editSettings([](source::PortSettings& settings) {
            settings.skins.push_back({std::format("skin{}", settings.skins.size() + 1)});
        });
        m_skins->setCurrentIndex(m_skins->count() - 1);
        updatePage();
    });
    connect(m_remove, &QToolButton::clicked, this, [this] {
        m_controller.editSettings([this](source::PortSettings& settings) {
            settings.skins.erase(settings.skins.begin() + m_skins->currentIndex());
        });
    });
    connect(m_name, &QLineEdit::editingFinished, this, [this] {
        if (m_name->isModified()) {
            m_name->setModified(false);
            editSkin([this](source::PortSkinSettings& skin) { skin.name = m_name->text().trimmed().toStdString(); });
        }
    });
    connect(m_assign, &QPushButton::clicked, this, &PortSkinPage::promptForTexture);
    connect(m_textures, &QTreeWidget::itemDoubleClicked, this, &PortSkinPage::promptForTexture);
    connect(m_clear, &QPushButton::clicked, this, [this] { assignTexture({}); });
}

void PortSkinPage::updatePage() {
    const Model* model = m_controller.findModel();
    if (model == nullptr) {
        return;
    }
    const std::vector<source::PortSkinSettings>& skins = m_controller.settings().skins;
    const int current = std::min(std::max(m_skins->currentIndex(), 0), static_cast<int>(skins.size()) - 1);
    m_skins->clear();
    for (const source::PortSkinSettings& skin : skins) {
        m_skins->addItem(toQString(skin.name));
    }
    m_skins->setCurrentIndex(current);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_skins, m_remove, m_editor}) {
        widget->setVisible(!skins.empty());
    }
    if (std::vector<std::string> keys = PortMaterialPage::listMaterialKeys(*model); keys != m_materialKeys) {
        m_materialKeys = std::move(keys);
        m_textures->clear();
        for (const std::string& key : m_materialKeys) {
            m_textures->addTopLevelItem(new QTreeWidgetItem({toQString(key)}));
        }
        m_textures->setCurrentItem(m_textures->topLevelItem(0));
    }
    m_add->setEnabled(!m_materialKeys.empty());
    if (skins.empty()) {
        return;
    }
    if (!m_name->isModified()) {
        m_name->setText(toQString(skins[current].name));
    }
    for (int row = 0; row < std::ssize(m_materialKeys); ++row) {
        const fs::path texture = getSettingsEntry(skins[current].baseTextures, m_materialKeys[row]);
        m_textures->topLevelItem(row)->setText(1, texture.empty() ? tr("Default") : formatFileName(texture));
        m_textures->topLevelItem(row)->setToolTip(1, escapeToolTip(formatNativePath(texture)));
    }
}

void PortSkinPage::editSkin(const std::function<void(source::PortSkinSettings&)>& edit) {
    if (const int index = m_skins->currentIndex(); index >= 0) {
        m_controller.editSettings([&](source::PortSettings& settings) { edit(settings.skins.at(index)); });
        emit skinSelected(m_skins->count() - 1 - index);
    }
}

void PortSkinPage::assignTexture(const fs::path& texture) {
    editSkin([&](source::PortSkinSettings& skin) {
        for (QTreeWidgetItem* item : m_textures->selectedItems()) {
            skin.baseTextures[m_materialKeys[m_textures->indexOfTopLevelItem(item)]] = texture;
        }
        std::erase_if(skin.baseTextures, [](const auto& entry) { return entry.second.empty(); });
    });
}

void PortSkinPage::promptForTexture() {
    const QString file =
        QFileDialog::getOpenFileName(this, tr("Texture of the Skin"), toQtPath(m_controller.resolvePath(".")),
                                     tr("Images (*.png *.jpg *.jpeg *.tga *.bmp *.webp *.tif *.tiff *.psd *.vtf)"));
    if (!file.isEmpty()) {
        assignTexture(m_controller.resolvePath(toFsPath(file)));
    }
}

}  // namespace rigtailor::ui::workspaces
