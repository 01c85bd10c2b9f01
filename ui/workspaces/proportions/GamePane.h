#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/proportions/GameContent.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QGridLayout>

namespace rigtailor::ui::workspaces {

class TuningSlider;

/// Formats the ground `offset` for display, such as "sinks 1.5".
QString formatGroundOffset(const std::optional<source::GroundOffset>& offset);

/// Shows the preview's metrics, the tuning sliders and the viewport overlay toggles.
class GamePane : public QWidget {
    Q_OBJECT
public:
    explicit GamePane(GamePreview& preview);

    const GameViewOptions& options() const { return m_options; }

signals:
    void optionsChanged();

private:
    QGridLayout* createMetricsGrid();
    QWidget* createTuningControls();
    QGridLayout* createToggles();
    void addSlider(QGridLayout& grid, const QString& label, TuningSlider* slider, const QString& toolTip);
    void updatePanel();
    void showMetrics(size_t column, const source::GameMetrics& metrics);
    void showTuning();

    GamePreview& m_preview;
    GameViewOptions m_options;
    std::array<std::array<QLabel*, 6>, 2> m_metricLabels{};  ///< Indexed by [without, with trick][row].
    std::vector<std::pair<TuningSlider*, QDoubleSpinBox*>> m_sliders;
    QComboBox* m_trickSelector = widgets::createComboBox("trickSelector", tr("Which trick is shown"));
    QWidget* m_bodyControls = new QWidget;  ///< Hidden for first-person arms.
    widgets::Notice* m_trickNotice = new widgets::Notice("trickCorrect");
    QLabel* m_gripTitle = nullptr;
    QLabel* m_withHeading = nullptr;
    QWidget* m_tuning = nullptr;
    QPushButton* m_reset = widgets::createButton("resetTuning", tr("Reset"));
    QCheckBox* m_hitboxes = nullptr;
    QLabel* m_notSimulated = widgets::createParagraph({}, widgets::TextRole::Secondary);
};

}  // namespace rigtailor::ui::workspaces
