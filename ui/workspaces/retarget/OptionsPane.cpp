#include "ui/workspaces/retarget/OptionsPane.h"

#include "core/animation/Sampling.h"
#include "core/base/Text.h"
#include "core/operations/retarget/RetargetAccess.h"
#include "ui/session/QtText.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/workspaces/CheckBox.h"

#include <QDoubleSpinBox>
#include <QFormLayout>

namespace rigtailor::ui::workspaces {

using operations::RetargetMotionArguments;
using operations::RetargetPairArguments;

namespace {

void populatePoseList(QComboBox& box, const ReferencePoseSelection& pose, bool includesFrame) {
    box.clear();
    box.addItem(OptionsPane::tr("Bind pose"), static_cast<int>(ReferencePoseKind::Bind));
    box.addItem(OptionsPane::tr("Default pose"), static_cast<int>(ReferencePoseKind::Node));
    if (pose.kind == ReferencePoseKind::Frame) {
        box.addItem(OptionsPane::tr("%1, frame %2").arg(toQString(pose.clip), QString::number(pose.frame)));
    } else if (pose.kind == ReferencePoseKind::File) {
        box.addItem(formatFileName(pose.file));
    }
    box.setCurrentIndex(pose.kind == ReferencePoseKind::Bind ? 0 : box.count() - 1);
    if (includesFrame) {
        box.addItem(OptionsPane::tr("The timeline's frame"), static_cast<int>(ReferencePoseKind::Frame));
    }
    box.addItem(OptionsPane::tr("Another file…"), static_cast<int>(ReferencePoseKind::File));
}

}  // namespace

OptionsPane::OptionsPane(EditorContext& context, RetargetController& run)
    : m_context(context), m_run(run),
      m_plantFeet(createFlagBox("plantFeet", tr("Plant feet"), &RetargetMotionArguments::plantsFeet)),
      m_inPlace(createFlagBox("retargetInPlace", tr("In place"), &RetargetMotionArguments::isInPlace)),
      m_rate(
          createNumberBox("retargetRate", minRetargetRate, maxRetargetRate, &RetargetPairArguments::framesPerSecond)),
      m_limit(createNumberBox("limbLimit", minLimbLimit, maxLimbLimit, &RetargetPairArguments::limbLimitDegrees)),
      m_sourcePose(widgets::createComboBox("sourcePose", tr("The source's reference pose"))),
      m_targetPose(widgets::createComboBox("targetPose", tr("The target's reference pose"))) {
    m_plantFeet->setToolTip(tr("Lock the soles on the floor wherever the source's are"));
    m_inPlace->setToolTip(tr("Remove the root motion from the exported clips"));
    m_limit->setToolTip(tr("The maximum mean limb angle that passes"));
    m_limit->setSuffix("°");
    auto* form = new QFormLayout(this);
    form->setContentsMargins(QMargins() + widgets::panelSpacing);
    form->addRow(widgets::createRow({m_plantFeet, m_inPlace, nullptr}));
    form->addRow(tr("Frame rate (fps)"), m_rate);
    form->addRow(tr("Limb angle limit"), m_limit);
    form->addRow(tr("Source reference"), m_sourcePose);
    form->addRow(tr("Target reference"), m_targetPose);
    connect(m_sourcePose, &QComboBox::activated, this, [this] { selectPose(*m_sourcePose, m_run.sourceId()); });
    connect(m_targetPose, &QComboBox::activated, this, [this] { selectPose(*m_targetPose, m_run.targetId()); });
    connect(&run, &RetargetController::changed, this, &OptionsPane::updateControls);
}

QCheckBox* OptionsPane::createFlagBox(const char* name, const QString& text,
                                      std::optional<bool> RetargetMotionArguments::* member) {
    QCheckBox* box = createCheckBox(name, text);
    connect(box, &QCheckBox::clicked, this, [this, member](bool isChecked) {
        operations::SetRetargetArguments arguments;
        arguments.motion.*member = isChecked;
        m_run.storeSettings(arguments);
    });
    return box;
}

QDoubleSpinBox* OptionsPane::createNumberBox(const char* name, double minimum, double maximum,
                                             std::optional<double> RetargetPairArguments::* member) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(name);
    box->setRange(minimum, maximum);
    box->setKeyboardTracking(false);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this, member](double value) {
        operations::SetRetargetArguments arguments;
        arguments.pair.*member = value;
        m_run.storeSettings(arguments);
    });
    return box;
}

void OptionsPane::selectPose(const QComboBox& box, AssetId model) {
    if (!box.currentData().isValid()) {
        return;
    }
    ReferencePoseSelection pose{static_cast<ReferencePoseKind>(box.currentData().toInt())};
    bool isSelected = true;
    if (pose.kind == ReferencePoseKind::File) {
        const QString directory = toQtPath(m_context.document.getModelPath(model).parent_path());
        pose.file = toFsPath(widgets::promptForModelFile(this, tr("Take the Reference Pose From"), directory));
        isSelected = !pose.file.empty();
    } else if (pose.kind == ReferencePoseKind::Frame) {
        m_context.playback.setPlaying(false);
        const Clip* clip = m_run.getSourceClip();
        isSelected = clip != nullptr;
        pose.clip = isSelected ? clip->name : "";
        pose.frame = isSelected ? animation::findNearestFrame(*clip, m_context.playback.getSeconds()) : 0;
    }
    if (isSelected) {
        RetargetPairArguments pair;
        (&box == m_sourcePose ? pair.sourcePose : pair.targetPose) = toValidUtf8(operations::formatReferencePose(pose));
        m_run.storeSettings({.pair = pair});
    } else {
        updateControls();
    }
}

void OptionsPane::updateControls() {
    const RetargetSettings& settings = m_run.target().settings.retarget;
    const QSignalBlocker rateBlocker(m_rate);
    const QSignalBlocker limitBlocker(m_limit);
    m_plantFeet->setChecked(settings.plantsFeet);
    m_inPlace->setChecked(settings.isInPlace);
    m_rate->setValue(settings.framesPerSecond);
    m_limit->setValue(settings.limbLimitDegrees);
    populatePoseList(*m_sourcePose, m_run.source().settings.retarget.referencePose, true);
    populatePoseList(*m_targetPose, settings.referencePose, false);
}

}  // namespace rigtailor::ui::workspaces
