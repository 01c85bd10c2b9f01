#include "ui/workspaces/spline/SplinePosePane.h"

#include "ui/workspaces/CheckBox.h"
#include "ui/workspaces/spline/ControlEdits.h"

#include <QButtonGroup>
#include <QShortcut>

namespace rigtailor::ui::workspaces {

using namespace widgets;

SplinePosePane::SplinePosePane(EditorContext& context, SplineEditor& editor, QWidget& panel)
    : m_editor(editor), m_controls(createComboBox("splineControl", tr("Control"))),
      m_control(new SettingsForm<spline::ControlPose>), m_attributes(new SettingsForm<spline::SplinePose>),
      m_resetControl(createButton("resetControl", tr("Reset Control"))), m_hint(new Notice("controlHint")) {
    QPushButton* resetPose = createButton("resetSplinePose", tr("Reset Pose"));
    QVBoxLayout* column = createColumn(this, panelSpacing);
    column->setSpacing(6);
    column->addLayout(createToolRow(panel));
    column->addWidget(m_control);
    column->addLayout(createRow({m_resetControl, resetPose}));
    column->addWidget(m_attributes);
    column->addLayout(createViewToggles());
    column->addWidget(m_hint);
    column->addStretch();

    connectForms();
    connect(m_controls, &QComboBox::activated, this,
            [this] { m_editor.selectControl(parseHandleId(m_controls->currentData().toString())); });
    connect(m_resetControl, &QPushButton::clicked, this, [this] {
        m_editor.editSplineAtFrame(operations::poseSpline,
                                   {.changes = createControlChange(*m_editor.selectedControl(), {})});
    });
    connect(resetPose, &QPushButton::clicked, this,
            [this] { m_editor.editSplineAtFrame(operations::poseSpline, {.startsAtRest = true}); });
    connect(&editor, &SplineEditor::changed, this, &SplinePosePane::populateControlList);
    connect(&context.playback, &Playback::changed, this, &SplinePosePane::showPose);
}

QLayout* SplinePosePane::createToolRow(QWidget& panel) {
    auto* group = new QButtonGroup(this);
    const auto createToolButton = [&](const char* name, IconId iconId, render::Gizmo gizmo, const QString& toolTip,
                                      Qt::Key key) {
        QToolButton* button = createIconButton(name, iconId, toolTip);
        button->setCheckable(true);
        button->setChecked(gizmo == m_view.gizmo);
        connect(new QShortcut(key, &panel), &QShortcut::activated, button, &QToolButton::click);
        group->addButton(button);
        connect(button, &QToolButton::clicked, this, [this, gizmo] {
            m_view.gizmo = gizmo;
            emit viewChanged();
        });
        return button;
    };
    QHBoxLayout* row = createRow(
        {m_controls, createToolButton("splineMove", IconId::Move, render::Gizmo::Move, tr("Move (G)"), Qt::Key_G),
         createToolButton("splineRotate", IconId::Rotate, render::Gizmo::Rotate, tr("Rotate (R)"), Qt::Key_R),
         createToolButton("splineScale", IconId::Scale, render::Gizmo::Scale, tr("Scale (S)"), Qt::Key_S)},
        4);
    row->setStretch(0, 1);
    return row;
}

QLayout* SplinePosePane::createViewToggles() {
    const auto createToggle = [this](const char* name, const QString& text, bool& flag) {
        QCheckBox* box = createCheckBox(name, text);
        box->setChecked(flag);
        connect(box, &QCheckBox::toggled, this, [this, shows = &flag](bool isChecked) {
            *shows = isChecked;
            emit viewChanged();
        });
        return box;
    };
    QCheckBox* fk = createToggle("showFk", tr("FK"), m_view.showsKind[0]);
    QCheckBox* ik = createToggle("showIk", tr("IK"), m_view.showsKind[1]);
    m_tweakers = createToggle("showTweakers", tr("Tweakers"), m_view.showsKind[2]);
    m_tube = createToggle("showTube", tr("Tube"), m_view.showsTubeOnModel);
    return createRow({createLabel(tr("Show"), TextRole::Secondary), fk, ik, m_tweakers, m_tube, nullptr});
}

void SplinePosePane::connectForms() {
    for (const SchemaForm* form : std::array<const SchemaForm*, 2>{m_control, m_attributes}) {
        const auto createChange = [this, form](const QString& key) {
            return form == m_control ? createControlChange(m_editor.selectedControl().value_or(ControlId()),
                                                           m_control->getValue(key), {key.toStdString()})
                                     : spline::SparsePose{.attributes = m_attributes->getValue(key),
                                                          .explicitKeys = {key.toStdString()}};
        };
        connect(form, &SchemaForm::previewed, this,
                [this, createChange](const QString& key) { m_editor.previewPose(createChange(key)); });
        connect(form, &SchemaForm::edited, this, [this, createChange](const QString& key) {
            m_editor.editSplineAtFrame(operations::poseSpline, {.changes = createChange(key)});
        });
        connect(form, &SchemaForm::cancelled, &m_editor, &SplineEditor::endPreview);
    }
}

void SplinePosePane::populateControlList() {
    const SplinePreview* spline = m_editor.spline();
    const std::optional<ControlId>& selected = m_editor.selectedControl();
    setEnabled(spline != nullptr);
    m_controls->clear();
    m_controls->addItem(tr("Click a control in the view"));
    for (const spline::ControlKind kind : spline::controlKinds) {
        for (size_t index = 0; spline && index < spline->rig.getControlCount(kind); ++index) {
            m_controls->addItem(formatControlTitle({kind, index}), formatHandleId({kind, index}));
        }
    }
    m_controls->setCurrentIndex(selected ? m_controls->findData(formatHandleId(*selected)) : 0);
    m_hint->setMessage(IconId::Info, spline && selected ? getControlHint(spline->rig, *selected) : QString());
    m_control->setEnabled(selected.has_value());
    m_resetControl->setEnabled(selected.has_value());
    m_tweakers->setVisible(spline && spline->rig.getControlCount(spline::ControlKind::Tweak) > 0);
    m_tube->setVisible(m_editor.modelId() != 0);
    showPose();
}

void SplinePosePane::showPose() {
    if (!m_editor.spline()) {
        return;
    }
    const spline::SplinePose pose = m_editor.getStoredPose();
    const std::optional<ControlId>& selected = m_editor.selectedControl();
    m_control->setValue(selected ? pose.getControl(selected->kind, selected->index) : spline::ControlPose());
    m_attributes->setValue(pose);
}

}  // namespace rigtailor::ui::workspaces
