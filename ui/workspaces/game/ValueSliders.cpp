#include "ui/workspaces/game/ValueSliders.h"

#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/DragSlider.h"

#include <QGridLayout>

namespace rigtailor::ui::workspaces {
namespace {

int getStepsPerUnit(const ValueSliders::Range& range) {
    return range.max - range.min > 10 ? 1 : 100;
}

int toSliderStep(const ValueSliders::Range& range, double value) {
    return qRound(std::clamp(value, -1e6, 1e6) * getStepsPerUnit(range));
}

}  // namespace

ValueSliders::ValueSliders(QString prefix) : m_prefix(std::move(prefix)) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(1, 1);
    grid->setColumnMinimumWidth(2, fontMetrics().horizontalAdvance("-0.00"));
}

void ValueSliders::setValues(const std::vector<Range>& ranges, const std::vector<double>& values) {
    if (ranges != m_ranges) {
        m_ranges = ranges;
        createRows();
    }
    for (const auto& [row, range, value] : std::views::zip(m_rows, m_ranges, values)) {
        row.first->setValue(toSliderStep(range, value));
        row.second->setText(formatQNumber(value, getStepsPerUnit(range) == 1 ? 0 : 2));
    }
}

void ValueSliders::createRows() {
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    m_rows.clear();
    auto* grid = static_cast<QGridLayout*>(layout());
    for (const Range& range : m_ranges) {
        const QString name = toQString(range.name);
        QLabel* label = widgets::createLabel(fontMetrics().elidedText(name, Qt::ElideMiddle, 130));
        label->setToolTip(widgets::escapeToolTip(name));
        auto* slider = new widgets::DragSlider(0);
        slider->setObjectName(m_prefix + name);
        slider->setAccessibleName(name);
        slider->setRange(toSliderStep(range, range.min), toSliderStep(range, range.max));
        slider->setPageStep(10);
        QLabel* value = widgets::createLabel({}, widgets::TextRole::Secondary);
        const auto row = static_cast<int>(m_rows.size());
        grid->addWidget(label, row, 0);
        grid->addWidget(slider, row, 1);
        grid->addWidget(value, row, 2, Qt::AlignRight);
        m_rows.emplace_back(slider, value);
        const auto emitEdit = [this, range, slider] {
            emit valueEdited(range.name, static_cast<double>(slider->sliderPosition()) / getStepsPerUnit(range));
        };
        connect(slider, &widgets::DragSlider::previewed, this, emitEdit);
        connect(slider, &widgets::DragSlider::committed, this, emitEdit);
        connect(slider, &widgets::DragSlider::cancelled, this, emitEdit);
    }
}

}  // namespace rigtailor::ui::workspaces
