#include "ui/workspaces/proportions/GamePane.h"

#include "core/base/Text.h"
#include "core/operations/source/TrickOperations.h"
#include "ui/session/QtText.h"
#include "ui/widgets/DragSlider.h"
#include "ui/workspaces/game/AppearancePane.h"
#include "ui/workspaces/game/SequencePane.h"

#include <QWheelEvent>

namespace rigtailor::ui::workspaces {
namespace {

using namespace source;
using namespace widgets;

class TuningBox : public QDoubleSpinBox {
public:
    TuningBox() {
        setKeyboardTracking(false);
        setFocusPolicy(Qt::StrongFocus);
        setButtonSymbols(NoButtons);
        setAlignment(Qt::AlignRight);
        setFixedWidth(fontMetrics().horizontalAdvance("-00.00") + 14);
    }

protected:
    /// Ignores the wheel `event`, so that it propagates to the scroll area.
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

}  // namespace

/// A `DragSlider` whose integer steps map to real numbers.
class TuningSlider : public DragSlider {
public:
    TuningSlider(const char* name, int minNumber, int maxNumber, int stepsPerUnit)
        : DragSlider(0), m_stepsPerUnit(stepsPerUnit) {
        setObjectName(name);
        setPageStep(10);
        setRange(minNumber * stepsPerUnit, maxNumber * stepsPerUnit);
    }

    double toNumber(int step) const { return static_cast<double>(step) / m_stepsPerUnit; }

    /// Sets the value to `number` without emitting a signal, and extends the range to include it.
    void setNumber(double number) {
        using operations::maxHeightOffset;
        const int steps = qRound(std::clamp(number, -maxHeightOffset, maxHeightOffset) * m_stepsPerUnit);
        if (steps != sliderPosition()) {
            setRange(std::min(minimum(), steps), std::max(maximum(), steps));
            setValue(steps);
        }
    }

private:
    int m_stepsPerUnit;
};

QString formatGroundOffset(const std::optional<GroundOffset>& offset) {
    if (!offset) {
        return GamePane::tr("no feet");
    }
    const double extreme = offset->getExtremeOffset();
    const QString text = extreme > 0 ? GamePane::tr("floats %1") : GamePane::tr("sinks %1");
    return std::abs(extreme) < 0.05 ? GamePane::tr("on the floor") : text.arg(formatQNumber(std::abs(extreme), 1));
}

GamePane::GamePane(GamePreview& preview) : m_preview(preview) {
    m_trickSelector->addItems({tr("Show the trick that Generate writes"), tr("Show the trick that the QC has now")});
    m_notSimulated->setObjectName("notSimulated");
    QVBoxLayout* bodyColumn = createColumn(m_bodyControls, 0, {m_trickNotice, m_trickSelector});
    bodyColumn->setSpacing(12);
    bodyColumn->addLayout(createMetricsGrid());
    m_tuning = createTuningControls();
    bodyColumn->addWidget(m_tuning);
    bodyColumn->addLayout(createToggles());
    QVBoxLayout* column = createColumn(
        this, 0,
        {new SequencePane(preview.modelPreview()), m_bodyControls, new AppearancePane(preview.modelPreview(), false)});
    column->setContentsMargins(0, panelSpacing, 4, 0);
    column->setSpacing(12);
    column->addWidget(m_notSimulated);
    column->addStretch();

    connect(m_trickSelector, &QComboBox::activated, this, [this](int row) { m_preview.showExistingTrick(row == 1); });
    connect(&preview, &GamePreview::changed, this, &GamePane::updatePanel);
    updatePanel();
}

QGridLayout* GamePane::createMetricsGrid() {
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(2);
    grid->addWidget(createLabel(tr("Ground offset"), TextRole::Secondary), 0, 0);
    grid->addWidget(createLabel(tr("Without"), TextRole::Secondary), 0, 1);
    m_withHeading = createLabel({}, TextRole::Secondary);
    grid->addWidget(m_withHeading, 0, 2);
    const std::array titles{tr("Standing"),    tr("Walking"),   tr("Crouching"),
                            tr("Hand offset"), tr("Knee bend"), tr("Grip error")};
    const std::array names{"standing", "walking", "crouching", "reach", "kneeBend", "gripError"};
    const QString groundTip = tr("Ground offset, in units: how far the lower ankle gets from its height in the rest "
                                 "pose, at the worst frame of the clip");
    const std::array toolTips{groundTip,
                              groundTip,
                              groundTip,
                              tr("How far the left and the right hand are from the stock hands in the aim clip"),
                              tr("How much further the foot locks bend a knee while standing"),
                              tr("How far a hand stays from the weapon's grip after the game's IK rules, in units")};
    for (int row = 0; row < std::ssize(titles); ++row) {
        QLabel* title = createLabel(titles[row]);
        title->setToolTip(toolTips[row]);
        m_gripTitle = title;
        grid->addWidget(title, row + 1, 0);
        for (int column = 0; column < 2; ++column) {
            QLabel* valueLabel = m_metricLabels[column][row] = createLabel();
            valueLabel->setObjectName(QString(names[row]) + (column == 0 ? "Without" : "With"));
            grid->addWidget(valueLabel, row + 1, column + 1);
            grid->setColumnStretch(column + 1, 1);
        }
    }
    grid->setColumnMinimumWidth(0, fontMetrics().horizontalAdvance(titles[3]) + 16);
    return grid;
}

QWidget* GamePane::createTuningControls() {
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(2);
    addSlider(*grid, tr("Height offset"), new TuningSlider("heightOffset", -12, 12, 10),
              tr("Raises or lowers the whole model, in units"));
    addSlider(*grid, tr("IK lock position"), new TuningSlider("lockPosition", 0, 1, 100),
              tr("At 1 the ankles go where the stock ankles are; at 0 they are left alone"));
    addSlider(*grid, tr("IK lock rotation"), new TuningSlider("lockRotation", 0, 1, 100),
              tr("At 0 a locked foot keeps the clip's angle; at 1 it rotates with the calf"));
    QPushButton* suggest = createButton("suggest", tr("Suggest"));
    suggest->setToolTip(
        tr("Choose the height offset and IK lock that minimize the ground offset without ground penetration"));
    m_reset->setToolTip(tr("Go back to the height and locks that the QC has"));
    connect(suggest, &QPushButton::clicked, &m_preview, &GamePreview::applySuggestedTuning);
    connect(m_reset, &QPushButton::clicked, this, [this] { m_preview.storeTuning({}); });

    auto* tuning = new QWidget;
    QVBoxLayout* column = createColumn(tuning, 0);
    column->setSpacing(4);
    column->addLayout(grid);
    column->addLayout(createRow({suggest, m_reset, nullptr}));
    return tuning;
}

void GamePane::addSlider(QGridLayout& grid, const QString& label, TuningSlider* slider, const QString& toolTip) {
    const auto row = static_cast<int>(m_sliders.size());
    const bool isHeight = row == 0;  // The other rows are the lock position and the lock rotation.
    auto* number = new TuningBox;
    number->setObjectName(slider->objectName() + "Number");
    number->setAccessibleName(label);
    number->setRange(isHeight ? -operations::maxHeightOffset : 0, isHeight ? operations::maxHeightOffset : 1);
    number->setSingleStep(slider->toNumber(1));
    slider->setAccessibleName(label);
    slider->setToolTip(toolTip);
    grid.addWidget(createLabel(label), row, 0);
    grid.addWidget(slider, row, 1);
    grid.addWidget(number, row, 2);
    m_sliders.push_back({slider, number});

    const auto makeTuning = [=, this](double value) {
        TrickTuning tuning = m_preview.tuning();
        const LockWeights locks = tuning.footLocks.value_or(*getCurrentTuning(m_preview.scene()->model).footLocks);
        if (isHeight) {
            tuning.heightOffset = value;
        } else {
            tuning.footLocks = row == 1 ? LockWeights{value, locks.rotation} : LockWeights{locks.position, value};
        }
        return tuning;
    };
    connect(number, &QDoubleSpinBox::valueChanged, this,
            [=, this](double value) { m_preview.storeTuning(makeTuning(value)); });
    connect(slider, &TuningSlider::previewed, this,
            [=, this](int step) { m_preview.previewTuning(makeTuning(slider->toNumber(step))); });
    connect(slider, &TuningSlider::committed, this,
            [=, this](int step) { m_preview.storeTuning(makeTuning(slider->toNumber(step))); });
    connect(slider, &TuningSlider::cancelled, this, [this] { m_preview.previewTuning({}); });
}

QGridLayout* GamePane::createToggles() {
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(2);
    const auto addToggle = [&](const char* name, const QString& text, bool GameViewOptions::* option) {
        auto* box = new QCheckBox(text);
        box->setObjectName(name);
        grid->addWidget(box, grid->count() / 2, grid->count() % 2);
        connect(box, &QCheckBox::clicked, this, [this, option](bool isChecked) {
            m_options.*option = isChecked;
            emit optionsChanged();
        });
        return box;
    };
    m_hitboxes = addToggle("showHitboxes", tr("Hitboxes"), &GameViewOptions::showsHitboxes);
    addToggle("showAttachments", tr("Attachments"), &GameViewOptions::showsAttachments);
    addToggle("showEyeHeight", tr("Eye height"), &GameViewOptions::showsEyeHeight)
        ->setToolTip(tr("The player sees from 64 units, or 28 when crouched. The trick cannot change that."));
    addToggle("showHull", tr("Player's hull"), &GameViewOptions::showsHull)
        ->setToolTip(tr("The box that a player collides with. The trick cannot change it."));
    addToggle("showRagdoll", tr("Ragdoll pose"), &GameViewOptions::showsRagdoll)
        ->setToolTip(tr("The ragdoll sequence, instead of the clip"));

    addToggle("showSingleModel", tr("Single model"), &GameViewOptions::showsSingleModel)
        ->setToolTip(tr("Show only the model with the trick"));

    QComboBox* referenceMode = createComboBox("referenceMode", tr("Where the reference skeleton is shown"));
    referenceMode->addItems({tr("Reference beside"), tr("Reference overlaid"), tr("No reference")});
    grid->addWidget(referenceMode, 3, 0, 1, 2);
    connect(referenceMode, &QComboBox::activated, this, [this](int row) {
        m_options.ghost = static_cast<GhostMode>(row);
        emit optionsChanged();
    });
    return grid;
}

void GamePane::updatePanel() {
    setEnabled(m_preview.scene() != nullptr);
    if (!m_preview.scene()) {
        m_trickSelector->hide();
        m_trickNotice->setMessage(IconId::Success, {});
        m_notSimulated->clear();
        for (const auto& column : m_metricLabels) {
            std::ranges::for_each(column, &QLabel::clear);
        }
        return;
    }
    const GameModel& model = m_preview.scene()->model;
    m_bodyControls->setVisible(!model.isFirstPersonArms);
    m_trickNotice->setMessage(IconId::Success,
                              model.hasCorrectTrick ? tr("The model's own trick is correct.") : QString());
    m_gripTitle->setVisible(m_preview.rigWithTrick().metrics.gripError.has_value());
    m_trickSelector->setVisible(model.planned && m_preview.canShowExistingTrick());
    m_trickSelector->setCurrentIndex(m_preview.isGeneratedTrickVisible() ? 0 : 1);
    m_withHeading->setText(m_preview.getTrickCaption());
    showMetrics(0, m_preview.rigWithoutTrick().metrics);
    showMetrics(1, m_preview.rigWithTrick().metrics);
    showTuning();
    m_hitboxes->setEnabled(!model.hitboxes.empty());
    const auto hint =
        tr("There is no $hbox. studiomdl generates hitboxes, which you can see by opening the compiled MDL.");
    m_hitboxes->setToolTip(model.hitboxes.empty() ? hint : QString());
    const auto unsimulated = m_preview.scene()->listUnsimulated(m_preview.modelPreview().options().simulatesJiggle);
    m_notSimulated->setText(tr("Not simulated: %1.").arg(toQString(joinText(unsimulated, "; "))));
}

void GamePane::showMetrics(size_t column, const GameMetrics& metrics) {
    m_metricLabels[column][0]->setText(formatGroundOffset(metrics.standing));
    m_metricLabels[column][1]->setText(formatGroundOffset(metrics.walking));
    m_metricLabels[column][2]->setText(formatGroundOffset(metrics.crouching));
    const auto formatOffset = [](std::optional<double> offset) { return offset ? formatQNumber(*offset, 1) : "–"; };
    m_metricLabels[column][3]->setText(
        tr("L %1  R %2").arg(formatOffset(metrics.leftHandOffset), formatOffset(metrics.rightHandOffset)));
    m_metricLabels[column][4]->setText(metrics.kneeBend ? tr("%1°").arg(formatQNumber(*metrics.kneeBend, 0)) : "–");
    m_metricLabels[column][5]->setText(formatOffset(metrics.gripError));
    m_metricLabels[column][5]->setVisible(metrics.gripError.has_value());
}

void GamePane::showTuning() {
    const GameModel& model = m_preview.scene()->model;
    const TrickTuning existing = getCurrentTuning(model);
    const TrickTuning tuning = m_preview.isGeneratedTrickVisible() ? m_preview.tuning() : existing;
    const LockWeights locks = tuning.footLocks.value_or(*existing.footLocks);
    const std::array numbers{tuning.heightOffset.value_or(*existing.heightOffset), locks.position, locks.rotation};
    const bool hasFeet = !getFootChains(model).empty();
    for (size_t row = 0; row < numbers.size(); ++row) {
        const auto [slider, box] = m_sliders[row];
        slider->setNumber(numbers[row]);
        slider->setEnabled(row == 0 || hasFeet);
        const QSignalBlocker blocker(box);
        box->setValue(numbers[row]);
        box->setEnabled(row == 0 || hasFeet);
    }
    m_reset->setEnabled(tuning != TrickTuning());
    m_tuning->setVisible(model.planned.has_value());
    m_tuning->setEnabled(m_preview.isGeneratedTrickVisible());
}

}  // namespace rigtailor::ui::workspaces
