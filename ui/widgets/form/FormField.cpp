#include "ui/widgets/form/FormField.h"

#include "ui/session/QtText.h"

#include <QEvent>

#include <algorithm>

namespace rigtailor::ui::widgets {

Json getMember(const Json& value, const std::string& key) {
    return value.contains(key) ? value[key] : Json();
}

Json getItem(const Json& value, size_t index) {
    return value.is_array() && index < value.size() ? value[index] : Json();
}

double toNumber(const Json& value) {
    return value.is_number() ? value.get<double>() : 0;
}

QString toText(const Json& value) {
    return value.is_string() ? toQString(value.get<std::string>()) : QString();
}

void FormSuggestions::setTexts(const QString& key, const QStringList& texts) {
    if (std::exchange(m_texts[key], texts) != texts) {
        emit changed();
    }
}

QStringList FormSuggestions::getTexts(const Schema& schema) const {
    QStringList texts;
    for (const std::string& choice : schema.allowedValues) {
        texts << toQString(choice);
    }
    const auto found = m_texts.find(schema.type == ValueType::Bone ? QString() : toQString(schema.key));
    if (found != m_texts.end() && (schema.type == ValueType::Bone || !schema.key.empty())) {
        texts << found->second;
    }
    texts.removeDuplicates();
    return texts;
}

FormField::FormField(FieldSpec spec) : m_spec(std::move(spec)) {}

void FormField::setValue(const Json& value) {
    const Json& effectiveValue = value.is_null() && schema().defaultValue ? *schema().defaultValue : value;
    const bool isFirstRefresh = std::exchange(m_needsFirstRefresh, false);
    if (std::exchange(m_value, effectiveValue) != effectiveValue || isFirstRefresh) {
        refresh();
    }
}

void FormField::registerControl(QWidget* control, const char* suffix) {
    control->setObjectName(m_spec.name + suffix);
    control->setAccessibleName(toQString(schema().label));
    if (control->focusPolicy() == Qt::WheelFocus) {
        control->setFocusPolicy(Qt::StrongFocus);
    }
    control->installEventFilter(this);
}

bool FormField::eventFilter(QObject* control, QEvent* event) {
    if (event->type() != QEvent::Wheel || static_cast<QWidget*>(control)->hasFocus()) {
        return false;
    }
    event->ignore();
    return true;
}

Json getInitialValue(const Schema& schema, const FormSuggestions& suggestions) {
    if (schema.defaultValue) {
        return *schema.defaultValue;
    }
    const double initialNumber = std::min(std::max(0.0, schema.minimum), schema.maximum);
    Json object = Json::object();
    Json items = Json::array();
    switch (schema.type) {
    case ValueType::Boolean:
        return false;
    case ValueType::Integer:
    case ValueType::Number:
        return initialNumber;
    case ValueType::Vector:
        return Json{initialNumber, initialNumber, initialNumber};
    case ValueType::Object:
        for (const Schema& child : schema.children) {
            if (child.isRequired) {
                object[child.key] = getInitialValue(child, suggestions);
            }
        }
        return object;
    case ValueType::Array:
        while (static_cast<double>(items.size()) < initialNumber) {
            items.push_back(getInitialValue(schema.children.front(), suggestions));
        }
        return items;
    case ValueType::Variant:
        return getInitialValue(schema.children.front(), suggestions);
    default:
        return suggestions.getTexts(schema).value(0).toStdString();
    }
}

FormField* createField(const FieldSpec& spec) {
    switch (spec.schema.type) {
    case ValueType::Boolean:
        return createBooleanField(spec);
    case ValueType::Integer:
    case ValueType::Number:
        return createNumberField(spec);
    case ValueType::Vector:
        return createVectorField(spec);
    case ValueType::Object:
        return createObjectField(spec);
    case ValueType::Array:
        return createListField(spec);
    case ValueType::Variant:
        return createVariantField(spec);
    default:
        return createTextField(spec);
    }
}

}  // namespace rigtailor::ui::widgets
