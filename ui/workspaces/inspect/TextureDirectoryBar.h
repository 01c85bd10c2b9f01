#pragma once

#include "ui/session/EditorContext.h"
#include "ui/widgets/Controls.h"

namespace rigtailor::ui::workspaces {

/// Lists and edits the selected model's texture search directories, in addition to the model's directory.
class TextureDirectoryBar : public QWidget {
    Q_OBJECT
public:
    explicit TextureDirectoryBar(EditorContext& context);

private:
    void updateList();
    void addDirectory();

    EditorContext& m_context;
    QLabel* m_list = widgets::createParagraph();
    QPushButton* m_clearButton = widgets::createButton("clearTextureDirectories", tr("Clear"));
};

}  // namespace rigtailor::ui::workspaces
