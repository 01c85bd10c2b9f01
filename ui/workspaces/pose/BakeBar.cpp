#include "ui/workspaces/pose/BakeBar.h"

#include "core/operations/pose/PoseEditing.h"
#include "core/operations/pose/PoseExport.h"
#include "ui/session/QtText.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/workspaces/CheckBox.h"

#include <QFileDialog>

namespace rigtailor::ui::workspaces {

BakeBar::BakeBar(EditorContext& context, PosePreview& preview, const Workspace& workspace)
    : m_context(context), m_preview(preview), m_workspace(workspace), m_length(new QDoubleSpinBox),
      m_rate(new QSpinBox), m_easesIn(createCheckBox("bakeEasesIn", tr("Ease in"))),
      m_export(new ExportPanel(context, ExportVerb::Bake)) {
    m_length->setObjectName("bakeLength");
    m_length->setAccessibleName(tr("Length"));
    m_length->setToolTip(tr("The length of the timeline and the bake. The clip loops to fill it."));
    m_length->setRange(0, 3600);
    m_length->setSuffix(tr(" s"));
    m_length->setSpecialValueText(tr("Auto length"));
    m_length->setKeyboardTracking(false);
    m_rate->setObjectName("bakeRate");
    m_rate->setAccessibleName(tr("Frame rate (fps)"));
    m_rate->setRange(1, 240);
    m_rate->setValue(30);
    m_rate->setKeyboardTracking(false);
    m_rate->setSuffix(tr(" fps"));
    m_length->setMinimumWidth(fontMetrics().horizontalAdvance(m_length->specialValueText()) + 20);
    m_rate->setMinimumWidth(fontMetrics().horizontalAdvance(tr("240 fps")) + 20);
    m_easesIn->setToolTip(tr("Start from the unchanged pose, and blend the layers in. Leave it off for a loop."));
    m_export->addModelFormats();
    m_export->addFormat({"SMD", "smd"});
    QToolButton* load = widgets::createIconButton("loadPoseSettings", widgets::IconId::Directory, tr("Load Settings"));
    QToolButton* save = widgets::createIconButton("savePoseSettings", widgets::IconId::Export, tr("Save Settings"));
    QVBoxLayout* column = widgets::createColumn(this, 0);
    column->setSpacing(6);
    column->addLayout(widgets::createRow({m_length, m_rate, m_easesIn, load, save}, 4));
    column->addWidget(m_export);
    connect(m_length, &QDoubleSpinBox::valueChanged, this, &BakeBar::timingChanged);
    connect(m_rate, &QSpinBox::valueChanged, this, &BakeBar::timingChanged);
    connect(m_export, &ExportPanel::formatSelected, this, [this] {
        const QString& extension = m_export->format().extension;
        const bool hasFixedRate = extension == "smd" || extension == "bvh";
        m_rate->setEnabled(!hasFixedRate);
        m_rate->setValue(hasFixedRate ? 30 : m_rate->value());
    });
    connect(m_export, &ExportPanel::exportRequested, this, &BakeBar::bakeAnimation);
    connect(load, &QToolButton::clicked, this, &BakeBar::loadSettings);
    connect(save, &QToolButton::clicked, this, &BakeBar::saveSettings);
}

QString BakeBar::getOutputPath(const QString& suffix) const {
    return suggestOutputPath(m_context.document.getModelPath(m_context.selection.model()), suffix);
}

void BakeBar::bakeAnimation() {
    const PosedModel& model = *m_preview.getSelectedModel();
    operations::BakePoseArguments arguments{
        .input = {.assetId = model.id()},
        .clip = model.selectedClip().empty() ? std::nullopt : std::optional(model.selectedClip()),
        .duration = static_cast<float>(std::min<double>(m_context.playback.duration(), m_length->maximum())),
        .framesPerSecond = static_cast<float>(getFrameRate()),
        .startsConverged = !m_easesIn->isChecked(),
        .cameraInModel = m_workspace.viewpoint().eyeInWorld,
        .aimInModel = m_workspace.viewpoint().directionInWorld};
    const auto bindBake = [arguments](const ExportTarget& target) mutable {
        arguments.output = target.output;
        arguments.exportOptions = target.options;
        return operations::bindOperation(operations::bakePoseLayers, arguments);
    };
    m_export->requestExport({bindBake, getOutputPath("_baked." + m_export->format().extension)});
}

void BakeBar::saveSettings() {
    const QString path = widgets::promptForSavePath(this, tr("Save Settings"), getOutputPath("_pose.json"), "JSON");
    const operations::SavePoseArguments arguments{m_context.selection.model(), toFsPath(path)};
    if (!path.isEmpty() && !m_context.document.run(operations::savePoseSettings, arguments).isError()) {
        emit m_context.statusPosted(tr("Saved %1.").arg(formatFileName(toFsPath(path))));
    }
}

void BakeBar::loadSettings() {
    const QString path = QFileDialog::getOpenFileName(this, tr("Load Settings"), QFileInfo(getOutputPath({})).path(),
                                                      tr("Pose settings (*.json)"));
    if (!path.isEmpty()) {
        const operations::LoadPoseArguments arguments{
            .assetId = m_context.selection.model(), .file = toFsPath(path), .keepsInvalid = true};
        m_preview.runEdit(operations::bindOperation(operations::loadPoseSettings, arguments));
    }
}

}  // namespace rigtailor::ui::workspaces
