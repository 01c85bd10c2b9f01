#include "ui/workspaces/retarget/ErrorNavigator.h"

#include "ui/session/QtText.h"
#include "ui/workspaces/retarget/ErrorCurves.h"
#include "ui/workspaces/retarget/RatingStyle.h"

namespace rigtailor::ui::workspaces {

using namespace retarget;
using namespace widgets;

ErrorNavigator::ErrorNavigator(EditorContext& context, RetargetController& run)
    : m_context(context), m_run(run), m_metric(createComboBox("metric", tr("Metric"))),
      m_worstFrame(createButton("worstFrame", tr("Worst Frame"))), m_legend(createLabel({}, TextRole::Secondary)),
      m_selectionLabel(createParagraph({}, TextRole::Secondary)),
      m_showInMap(createButton("showInMap", tr("Show Mapping"))) {
    for (const Metric item : allMetrics) {
        m_metric->addItem(toQString(getMetricLabels(item).label));
    }
    // Retargeting aligns every limb direction, so the limb angle is the least informative metric.
    m_metric->setCurrentIndex(static_cast<int>(Metric::Reach));
    m_selectionLabel->setObjectName("retargetFocus");
    m_worstFrame->addAction({}, Qt::Key_N, m_worstFrame, &QPushButton::click);
    m_worstFrame->setToolTip(tr("Go to the frame and the limb where this metric is worst (N)"));
    m_legend->setTextFormat(Qt::RichText);
    m_legend->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QHBoxLayout* measureRow = createRow({createLabel(tr("Metric"), TextRole::Secondary), m_metric, m_worstFrame});
    QHBoxLayout* focusRow = createRow({m_selectionLabel, m_showInMap});
    focusRow->setStretch(0, 1);
    QVBoxLayout* column = createColumn(this, 0);
    column->setSpacing(6);
    column->addLayout(measureRow);
    column->addWidget(m_legend);
    column->addLayout(focusRow);
    connect(m_showInMap, &QPushButton::clicked, this, &ErrorNavigator::showMapWorkspace);
    connect(m_worstFrame, &QPushButton::clicked, this, &ErrorNavigator::seekWorstFrame);
    connect(m_metric, &QComboBox::currentIndexChanged, this, &ErrorNavigator::updateControls);
    connect(&run, &RetargetController::changed, this, &ErrorNavigator::updateControls);
    connect(&run, &RetargetController::clipSelected, this, &ErrorNavigator::updateControls);
    connect(&context.selection, &Selection::changed, this, &ErrorNavigator::updateControls);
    updateControls();
}

std::vector<RetargetDiagnostic> ErrorNavigator::collectDiagnostics() const {
    auto all = m_run.library() ? m_run.library()->rigDiagnostics : std::vector<RetargetDiagnostic>();
    if (const RetargetedClip* clip = m_run.getTargetClip()) {
        all.append_range(clip->evaluation.diagnostics);
    }
    return all;
}

void ErrorNavigator::updateControls() {
    const RetargetedClip* clip = m_run.getTargetClip();
    m_worstFrame->setEnabled(clip != nullptr && findWorstCurve(clip->evaluation, metric()) != nullptr);
    const render::ViewColors& colors = m_context.viewState.options().colors;
    m_legend->setText(clip != nullptr ? formatCurveLegend(clip->evaluation, metric(), colors) : QString());
    const AssetId model = m_context.selection.model();
    const bool isOnSource = model != m_run.targetId();
    const BoneIndex bone = m_context.selection.bone();
    std::optional<humanoid::Role> role;
    if (m_run.library() && bone != noBone && (model == m_run.sourceId() || !isOnSource)) {
        const Retargeter& retargeter = m_run.library()->retargeter;
        role = (isOnSource ? retargeter.source() : retargeter.target()).map.findRole(bone);
    }
    m_showInMap->setEnabled(role.has_value());
    m_selectionLabel->setText(
        role ? (isOnSource ? tr("Source: %1") : tr("Target: %1")).arg(toQString(humanoid::formatRole(*role)))
             : tr("Click a peak, limb or diagnostic."));
}

void ErrorNavigator::navigateToDiagnostic(const Diagnostic& clicked) {
    for (const RetargetDiagnostic& diagnostic : collectDiagnostics()) {
        if (getDiagnosticKey(diagnostic.diagnostic) == getDiagnosticKey(clicked)) {
            if (diagnostic.metric) {
                m_metric->setCurrentIndex(static_cast<int>(*diagnostic.metric));
                m_context.playback.seekFrame(diagnostic.frame);
            }
            m_context.selection.select(diagnostic.isOnSource ? m_run.sourceId() : m_run.targetId(), diagnostic.bone);
            return;
        }
    }
}

void ErrorNavigator::seekWorstFrame() {
    const MetricCurve& worst = *findWorstCurve(m_run.getTargetClip()->evaluation, metric());
    m_context.playback.seekFrame(worst.series.worstFrame);
    selectTargetBone(worst.role);
}

void ErrorNavigator::selectTargetBone(humanoid::Role role) {
    if (m_run.library()) {
        m_context.selection.select(m_run.targetId(), m_run.library()->retargeter.target().map[role]);
    }
}

void ErrorNavigator::showMapWorkspace() {
    if (m_run.state() == RetargetController::State::Failed) {
        m_context.selection.select(m_run.findFailedModel());
    }
    // Select the clip explicitly, because editing the map may change which clip is rated worst.
    m_context.playback.selectSourceClip(m_run.getClipIndex());
    emit m_context.workspaceRequested("map");
}

}  // namespace rigtailor::ui::workspaces
