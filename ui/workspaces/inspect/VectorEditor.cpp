#include "ui/workspaces/inspect/VectorEditor.h"

#include "core/base/Schema.h"
#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"

#include <QEvent>

namespace rigtailor::ui::workspaces {

VectorEditor::VectorEditor(const QString& name, const QString& label, int decimals, double step) {
    QHBoxLayout* row = widgets::createRow({}, 3);
    setLayout(row);
    for (int axis = 0; axis < 3; ++axis) {
        QDoubleSpinBox* box = m_boxes[axis] = new QDoubleSpinBox;
        box->setObjectName(name + QChar('X' + axis));
        box->setAccessibleName(label + ' ' + QChar('X' + axis));
        box->setDecimals(decimals);
        box->setSingleStep(step);
        box->setRange(-maxSettingMagnitude, maxSettingMagnitude);
        box->setKeyboardTracking(false);
        box->setButtonSymbols(QAbstractSpinBox::NoButtons);
        box->setAlignment(Qt::AlignRight);
        box->setFocusPolicy(Qt::StrongFocus);
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        box->installEventFilter(this);
        row->addWidget(box, 1);
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, axis, decimals](double number) {
            if (formatQNumber(number, decimals) != formatQNumber(m_value[axis], decimals)) {
                m_value[axis] = static_cast<float>(number);
                emit edited(m_value);
            }
        });
    }
}

void VectorEditor::setValue(const Vector3f& value) {
    m_value = value;
    for (int axis = 0; axis < 3; ++axis) {
        QDoubleSpinBox& box = *m_boxes[axis];
        // Setting an equal value would discard text that is being typed.
        if (const double rounded = formatQNumber(value[axis], box.decimals()).toDouble(); rounded != box.value()) {
            const QSignalBlocker signalBlocker(box);
            box.setValue(rounded);
        }
    }
}

void VectorEditor::setReadOnly() {
    for (QDoubleSpinBox* box : m_boxes) {
        box->setEnabled(false);
    }
}

bool VectorEditor::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::Wheel) {
        return false;
    }
    event->ignore();  // The wheel scrolls the pane instead of adding an edit per notch.
    return true;
}

}  // namespace rigtailor::ui::workspaces
