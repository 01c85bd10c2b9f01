#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/CheckBox.h"
#include "ui/workspaces/inspect/RigEditor.h"

#include <QButtonGroup>
#include <QMenu>

namespace rigtailor::ui::workspaces {

/// The tool buttons, the Add Edit button, the editing options and a hint for the current tool.
class RigToolBar : public QWidget {
    Q_OBJECT
public:
    RigToolBar(RigEditor& editor, QMenu& addEditMenu);

protected:
    void showEvent(QShowEvent* /*event*/) override { updateControls(); }

private:
    QToolButton* createToolButton(RigTool tool, const char* name, widgets::IconId iconId, const QString& text,
                                  Qt::Key key);
    QCheckBox* createOptionBox(const char* name, const QString& text, const QString& toolTip,
                               bool RigOptions::* option);
    void updateControls();
    QString formatHint() const;

    RigEditor& m_editor;
    QButtonGroup m_tools;
    QCheckBox* m_rangeOfMotion = nullptr;
    QLabel* m_hint = widgets::createParagraph({}, widgets::TextRole::Secondary);
};

}  // namespace rigtailor::ui::workspaces
