#include "ui/workspaces/spline/SplineRigPane.h"

#include "ui/widgets/Foldout.h"
#include "ui/workspaces/spline/ChainPicker.h"

namespace rigtailor::ui::workspaces {

SplineRigPane::SplineRigPane(SplineEditor& editor) : m_editor(editor) {
    auto* chain = new ChainPicker(editor);
    QWidget* row = createForm("numbers", "transform");
    QWidget* curve = createForm("iks", "tweakers");
    using widgets::Foldout;
    auto* axes = new Foldout("splineOrientation", tr("Orientation"), createForm("orient", "rotate_order"), false);
    auto* hierarchy = new Foldout("splineHierarchy", tr("Hierarchy"), createForm("do_pose", "flip_orient"), false);
    auto* clip = new Foldout("splineClip", tr("Clip"), createForm("interpolation", "bake_rig"), false);
    widgets::createColumn(this, widgets::panelSpacing, {chain, row, curve, axes, hierarchy, clip})->addStretch();
    connect(chain, &ChainPicker::chainSelected, this, [this, chain] {
        if (!chain->getBones().empty()) {
            m_editor.edit(operations::setSpline, {.changes = chain->getSettings()});
        }
    });
    connect(&editor, &SplineEditor::changed, this, [this, chain, row] {
        chain->setVisible(m_editor.modelId() != 0);
        row->setVisible(m_editor.modelId() == 0);
    });
}

QWidget* SplineRigPane::createForm(std::string_view firstKey, std::string_view lastKey) {
    const Schema& schema = spline::SplineSettings::getSchema();
    auto* form = new widgets::SettingsForm<spline::SplineSettings>(
        std::span(schema.findChild(firstKey), schema.findChild(lastKey) + 1));
    connect(form, &widgets::SchemaForm::previewed, this, [this, form] { m_editor.previewSettings(form->getValue()); });
    connect(form, &widgets::SchemaForm::edited, this,
            [this, form](const QString& key) { commitSetting(form->getValue(), key.toStdString()); });
    connect(form, &widgets::SchemaForm::cancelled, &m_editor, &SplineEditor::endPreview);
    connect(&m_editor, &SplineEditor::changed, form, [this, form] {
        // The form does not edit poses. If a change omits them, `setSpline` adapts the stored poses to the new rig.
        spline::SplineSettings settings = m_editor.getStoredSettings();
        settings.pose = {};
        settings.keys.clear();
        form->setValue(settings);
    });
    return form;
}

void SplineRigPane::commitSetting(spline::SplineSettings settings, const std::string& key) {
    settings.explicitKeys = {key};
    // Swap the aim and up axes if they would be equal, which `setSpline` would reject.
    if (spline::SplineOptions& options = settings.options; m_editor.spline() && options.aimAxis == options.upAxis) {
        options.aimAxis = m_editor.spline()->rig.options.upAxis;
        options.upAxis = m_editor.spline()->rig.options.aimAxis;
        settings.explicitKeys = {"aim", "up"};
    }
    m_editor.edit(operations::setSpline, {.changes = std::move(settings), .resetKeys = {key}});
}

}  // namespace rigtailor::ui::workspaces
