#include "ui/workspaces/inspect/TextureDirectoryBar.h"

#include "core/operations/ModelOperations.h"
#include "ui/session/QtText.h"

#include <QFileDialog>

namespace rigtailor::ui::workspaces {

TextureDirectoryBar::TextureDirectoryBar(EditorContext& context) : m_context(context) {
    m_list->setObjectName("textureDirectories");
    QPushButton* addButton = widgets::createButton("addTextureDirectory", tr("Add…"));
    addButton->setToolTip(tr("Allow this model to load textures from a directory outside its own"));
    QVBoxLayout* column = widgets::createColumn(this, 0);
    column->addLayout(widgets::createRow({widgets::createLabel(tr("Texture directories"), widgets::TextRole::Secondary),
                                          nullptr, addButton, m_clearButton}));
    column->addWidget(m_list);
    connect(addButton, &QPushButton::clicked, this, &TextureDirectoryBar::addDirectory);
    connect(m_clearButton, &QPushButton::clicked, this,
            [this] { m_context.document.run(operations::clearTextureDirectories, {m_context.selection.model()}); });
    context.connectRefresh(this, &TextureDirectoryBar::updateList);
    updateList();
}

void TextureDirectoryBar::updateList() {
    QStringList lines;
    if (const ProjectModel* model = m_context.document.project().find(m_context.selection.model())) {
        for (const fs::path& directory : model->textureDirectories) {
            const bool isGranted = m_context.document.session().textureGrants().contains({model->path, directory});
            const QString path = formatNativePath(directory);
            lines << (isGranted ? path : tr("%1 (listed by the project; add it to allow it)").arg(path));
        }
    }
    m_list->setText(lines.join('\n'));
    m_list->setToolTip(widgets::escapeToolTip(m_list->text()));
    m_list->setVisible(!lines.isEmpty());
    m_clearButton->setEnabled(!lines.isEmpty());
}

void TextureDirectoryBar::addDirectory() {
    const AssetId id = m_context.selection.model();
    const QString directory = QFileDialog::getExistingDirectory(
        this, tr("Texture Directory"), toQtPath(m_context.document.getModelPath(id).parent_path()));
    if (directory.isEmpty()) {
        return;
    }
    m_context.document.start(
        tr("Loading textures"), operations::addTextureDirectories, {id, {toFsPath(directory)}}, this,
        [this](const auto& response) { m_context.reportError(tr("The directory was not added"), response); });
}

}  // namespace rigtailor::ui::workspaces
