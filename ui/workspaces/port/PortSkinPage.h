#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/port/PortController.h"

#include <QLineEdit>

namespace rigtailor::ui::workspaces {

/// Adds skins, each of which replaces the base textures of some materials.
class PortSkinPage : public QWidget {
    Q_OBJECT
public:
    explicit PortSkinPage(PortController& controller);

signals:
    /// Emitted when the user selects or edits an added skin. `indexFromEnd` is 0 for the last one.
    void skinSelected(int indexFromEnd);

private:
    void connectControls();
    void updatePage();
    void editSkin(const std::function<void(source::PortSkinSettings&)>& edit);
    /// Assigns `texture` to the selected materials, or removes their textures if it is empty.
    void assignTexture(const fs::path& texture);
    void promptForTexture();

    PortController& m_controller;
    std::vector<std::string> m_materialKeys;  ///< Parallel to the rows of `m_textures`.
    QComboBox* m_skins = widgets::createComboBox("portSkins", tr("Skin"));
    QPushButton* m_add =
        widgets::createButton("portSkinAdd", tr("Add Skin"), widgets::createIcon(widgets::IconId::Add));
    QToolButton* m_remove = widgets::createIconButton("portSkinRemove", widgets::IconId::Close, tr("Remove this skin"));
    QLineEdit* m_name = new QLineEdit;
    QTreeWidget* m_textures = widgets::createTreeWidget("portSkinTextures", {tr("Material"), tr("Texture")});
    QPushButton* m_assign = widgets::createButton("portSkinAssign", tr("Select Texture…"));
    QPushButton* m_clear = widgets::createButton("portSkinClear", tr("Use Default"));
    QWidget* m_editor = new QWidget;
};

}  // namespace rigtailor::ui::workspaces
