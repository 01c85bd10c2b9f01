#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/DragSlider.h"
#include "ui/widgets/form/FormField.h"

#include <QDoubleSpinBox>
#include <QToolTip>

#include <algorithm>
#include <array>
#include <cmath>

namespace rigtailor::ui::widgets {
namespace {

/// A spin box that omits trailing zeros.
class NumberBox : public QDoubleSpinBox {
public:
    explicit NumberBox(const Schema& schema)
        : m_rangeMessage(
              FormField::tr("%1 takes %2.").arg(toQString(schema.label), toQString(describeSchema(schema)))) {
        const bool isInteger = schema.type == ValueType::Integer;
        setDecimals(isInteger ? 0 : 3);
        setRange(schema.minimum, schema.maximum);
        setSingleStep(isInteger || schema.unit.starts_with("deg") ? 1 : 0.01);
        setKeyboardTracking(false);
        setCorrectionMode(CorrectToNearestValue);
        setButtonSymbols(NoButtons);
        setAlignment(Qt::AlignRight);
    }

    QSize minimumSizeHint() const override { return {44, QDoubleSpinBox::sizeHint().height()}; }
    QSize sizeHint() const override {
        return {fontMetrics().horizontalAdvance("-0.888 m") + 14, minimumSizeHint().height()};
    }

    QString textFromValue(double number) const override {
        return locale().toString(number + 0.0, 'g', 10).remove(locale().groupSeparator());
    }

    void setValueSilently(double number) {
        const QSignalBlocker signalBlocker(this);
        setValue(number);
    }

    /// Shows the valid range, because Qt silently rejects out-of-range keystrokes and clamps committed values.
    QValidator::State validate(QString& text, int& position) const override {
        const QValidator::State state = QDoubleSpinBox::validate(text, position);
        if (state == QValidator::Invalid) {
            showRangeToolTip();
        }
        return state;
    }

    void fixup(QString& text) const override {
        showRangeToolTip();
        QDoubleSpinBox::fixup(text);
    }

private:
    void showRangeToolTip() const {
        if (window()->focusWidget() == this) {
            QToolTip::showText(mapToGlobal(rect().bottomLeft()), escapeToolTip(m_rangeMessage));
        }
    }

    QString m_rangeMessage;
};

class NumberField : public FormField {
public:
    explicit NumberField(const FieldSpec& spec) : FormField(spec), m_box(new NumberBox(schema())) {
        const QString unit = toQString(schema().unit);
        m_box->setSuffix(unit.isEmpty() ? unit : unit.startsWith("deg") ? QString("°") : ' ' + unit);
        registerControl(m_box);
        connect(m_box, &QDoubleSpinBox::valueChanged, this, [this](double number) { requestEdit(number); });
        QHBoxLayout* row = createRow({m_box});
        setLayout(row);
        const double span = schema().maximum - schema().minimum;
        if (span <= 0 || span > (isInteger() ? 400 : 2000)) {
            return;
        }
        m_box->setFixedWidth(m_box->sizeHint().width());
        m_slider = new DragSlider(isInteger() ? static_cast<int>(span) : 1000);
        registerControl(m_slider, "Slider");
        row->insertWidget(0, m_slider, 1);
        setTabOrder(m_slider, m_box);
        connect(m_slider, &DragSlider::previewed, this, [this](int step) {
            m_box->setValueSilently(computeStepValue(step));
            requestEdit(computeStepValue(step), EditStage::Preview);
        });
        connect(m_slider, &DragSlider::committed, this, [this](int step) {
            requestEdit(computeStepValue(step),
                        computeStepValue(step) == toNumber(value()) ? EditStage::Cancelled : EditStage::Committed);
        });
        connect(m_slider, &DragSlider::cancelled, this, [this] {
            refresh();
            requestEdit(value(), EditStage::Cancelled);
        });
    }

private:
    bool isInteger() const { return schema().type == ValueType::Integer; }

    /// Returns whether the slider uses a logarithmic scale, which improves resolution in ranges such as 0.1 to 100.
    bool isLogarithmic() const {
        return !isInteger() && schema().minimum > 0 && schema().maximum >= 50 * schema().minimum;
    }

    double toSliderScale(double number) const { return isLogarithmic() ? std::log(std::max(number, 1e-30)) : number; }

    /// Returns the value at `step`, rounded to about 1% of the range, or of the value on a logarithmic slider.
    double computeStepValue(int step) const {
        const double scaled = std::lerp(toSliderScale(schema().minimum), toSliderScale(schema().maximum),
                                        static_cast<double>(step) / m_slider->maximum());
        const double number = isLogarithmic() ? std::exp(scaled) : scaled;
        const double size = isLogarithmic() ? 10 * number : schema().maximum - schema().minimum;
        const double perUnit = isInteger() ? 1 : std::pow(10, std::clamp(2 - std::floor(std::log10(size)), 0.0, 3.0));
        return std::clamp(std::round(number * perUnit) / perUnit, schema().minimum, schema().maximum);
    }

    void refresh() override {
        if (m_slider != nullptr && m_slider->isSliderDown()) {
            return;
        }
        m_box->setValueSilently(toNumber(value()));
        if (m_slider != nullptr) {
            const double scaledMinimum = toSliderScale(schema().minimum);
            const double fraction =
                (toSliderScale(m_box->value()) - scaledMinimum) / (toSliderScale(schema().maximum) - scaledMinimum);
            m_slider->setValue(qRound(fraction * m_slider->maximum()));
        }
    }

    NumberBox* m_box;
    DragSlider* m_slider = nullptr;
};

class VectorField : public FormField {
public:
    explicit VectorField(const FieldSpec& spec) : FormField(spec) {
        QHBoxLayout* row = createRow({});
        row->setSpacing(3);
        setLayout(row);
        for (int axis = 0; axis < 3; ++axis) {
            NumberBox* box = m_boxes[axis] = new NumberBox(schema());
            registerControl(box, std::array{".x", ".y", ".z"}[axis]);
            box->setAccessibleName(box->accessibleName() + ' ' + QChar('X' + axis));
            row->addWidget(box, 1);
            connect(box, &QDoubleSpinBox::valueChanged, this, [this, axis](double number) {
                // The other components are read from `value()`, to keep the precision that their spin boxes do not
                // display.
                Json numbers = value().is_array() ? value() : Json{0, 0, 0};
                numbers[axis] = number;
                requestEdit(numbers);
            });
        }
    }

private:
    void refresh() override {
        for (int axis = 0; axis < 3; ++axis) {
            m_boxes[axis]->setValueSilently(toNumber(getItem(value(), axis)));
        }
    }

    std::array<NumberBox*, 3> m_boxes{};
};

}  // namespace

FormField* createNumberField(const FieldSpec& spec) {
    return new NumberField(spec);
}

FormField* createVectorField(const FieldSpec& spec) {
    return new VectorField(spec);
}

}  // namespace rigtailor::ui::widgets
