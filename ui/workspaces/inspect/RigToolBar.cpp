#include "ui/workspaces/inspect/RigToolBar.h"

#include <QShortcut>

namespace rigtailor::ui::workspaces {

RigToolBar::RigToolBar(RigEditor& editor, QMenu& addEditMenu) : m_editor(editor) {
    using widgets::IconId;
    auto* add = new QToolButton;
    add->setObjectName("addEdit");
    add->setIcon(widgets::createIcon(IconId::Add));
    add->setText(tr("Add Edit"));
    add->setToolTip(tr("Correct the model, its bones, its pose or its weights (Shift+A)"));
    add->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(add, &QToolButton::clicked, &addEditMenu,
            [add, menu = &addEditMenu] { menu->popup(add->mapToGlobal(add->rect().bottomLeft())); });
    connect(new QShortcut(QKeySequence(Qt::SHIFT | Qt::Key_A), this), &QShortcut::activated, add, &QToolButton::click);

    QVBoxLayout* column = widgets::createColumn(this, 0);
    column->setSpacing(4);
    column->addLayout(widgets::createRow(
        {createToolButton(RigTool::Move, "rigMove", IconId::Move, tr("Move"), Qt::Key_G),
         createToolButton(RigTool::Rotate, "rigRotate", IconId::Rotate, tr("Rotate"), Qt::Key_R),
         createToolButton(RigTool::Paint, "rigPaint", IconId::Weights, tr("Paint"), Qt::Key_W), nullptr, add},
        0));
    QCheckBox* mirror = createOptionBox("xMirror", tr("X-mirror"),
                                        tr("Mirror moves, rotations, brush strokes and deletions to the opposite side"),
                                        &RigOptions::isMirrored);
    QCheckBox* snap =
        createOptionBox("snapToCenter", tr("Snap"),
                        tr("Keep a dragged joint at the center of the mesh's cross-section"), &RigOptions::isSnapping);
    m_rangeOfMotion = createOptionBox("rangeOfMotion", tr("Range of motion"),
                                      tr("Bend every joint of a humanoid, to reveal a wrong pivot or weight"),
                                      &RigOptions::playsRangeOfMotion);
    column->addLayout(widgets::createRow({mirror, snap, m_rangeOfMotion, nullptr}));
    // A constant height keeps the panes below from moving with the selection.
    m_hint->setObjectName("toolHint");
    m_hint->setAlignment(Qt::AlignTop);
    m_hint->setMinimumHeight(2 * fontMetrics().lineSpacing());
    column->addWidget(m_hint);

    EditorContext& context = editor.context();
    connect(&editor, &RigEditor::optionsChanged, this, &RigToolBar::updateControls);
    connect(&context.playback, &Playback::changed, this, &RigToolBar::updateControls);
    connect(&context.viewState, &ViewState::changed, this, &RigToolBar::updateControls);
    context.connectRefresh(this, &RigToolBar::updateControls);
}

QToolButton* RigToolBar::createToolButton(RigTool tool, const char* name, widgets::IconId iconId, const QString& text,
                                          Qt::Key key) {
    QToolButton* button = widgets::createIconButton(
        name, iconId, tr("%1 (%2)").arg(text, QKeySequence(key).toString(QKeySequence::NativeText)));
    button->setText(text);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setCheckable(true);
    m_tools.addButton(button, static_cast<int>(tool));
    connect(new QShortcut(key, this), &QShortcut::activated, button, &QToolButton::click);
    connect(button, &QToolButton::clicked, this, [this, tool] {
        RigOptions options = m_editor.options();
        options.tool = tool;
        m_editor.setOptions(options);
    });
    return button;
}

QCheckBox* RigToolBar::createOptionBox(const char* name, const QString& text, const QString& toolTip,
                                       bool RigOptions::* option) {
    QCheckBox* box = createCheckBox(name, text);
    box->setToolTip(toolTip);
    connect(box, &QCheckBox::clicked, this, [this, option](bool isChecked) {
        RigOptions options = m_editor.options();
        options.*option = isChecked;
        m_editor.setOptions(options);
    });
    return box;
}

void RigToolBar::updateControls() {
    m_tools.button(static_cast<int>(m_editor.options().tool))->setChecked(true);
    if (const auto rig = isVisible() ? m_editor.getAnalysis() : nullptr) {
        m_rangeOfMotion->setEnabled(rig->rangeOfMotion.has_value());
        m_hint->setText(formatHint());
    }
}

QString RigToolBar::formatHint() const {
    const RigTool tool = m_editor.options().tool;
    if (m_editor.context().selection.bone() == noBone) {
        return tool == RigTool::Paint ? tr("Select the bone whose weights to paint.")
                                      : tr("Click a bone to edit it; Ctrl or Shift adds more. Right-click for a menu.");
    }
    if (tool == RigTool::Move) {
        return tr("Drag the gizmo to move the joint; the mesh stays. Escape cancels.");
    }
    if (tool == RigTool::Rotate) {
        return m_editor.showsBindPose()
                   ? tr("The green ring rolls the bone's axes. The others rotate the rest pose with the mesh.")
                   : tr("The ring rolls the bone's axes. Show the bind pose to rotate the rest pose.");
    }
    return std::ranges::any_of(m_editor.context().selectedModel()->meshes, hasEditableWeights)
               ? tr("Drag over the mesh. Ctrl subtracts, Shift smooths, Alt orbits. Select bones in the list.")
               : tr("This model has no skinned mesh to paint.");
}

}  // namespace rigtailor::ui::workspaces
