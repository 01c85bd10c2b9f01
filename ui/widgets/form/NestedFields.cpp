#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/form/FormField.h"

#include <QCheckBox>

#include <algorithm>

namespace rigtailor::ui::widgets {
namespace {

constexpr int formRowSpacing = 5;
constexpr int formIndent = 10;

/// Returns whether the field for `schema` spans the panel width below its label.
bool isMultiRow(const Schema& schema) {
    return schema.type == ValueType::Object || schema.type == ValueType::Array ||
           (schema.type == ValueType::Variant && std::ranges::any_of(schema.children, isMultiRow));
}

/// Returns whether `schema` needs a check box. Strings, booleans and possibly empty lists can represent "unset".
bool needsCheckBox(const Schema& schema) {
    const ValueType type = schema.type;
    return !schema.isRequired && !schema.defaultValue &&
           (type == ValueType::Integer || type == ValueType::Number || type == ValueType::Vector ||
            type == ValueType::Object || type == ValueType::Variant ||
            (type == ValueType::Array && schema.minimum > 0));
}

QVBoxLayout* createFormColumn(QWidget* widget) {
    QVBoxLayout* column = createColumn(widget, 0);
    column->setSpacing(formRowSpacing);
    return column;
}

/// A field with its label, which is a check box if the setting is optional.
class LabeledField : public FormField {
public:
    explicit LabeledField(const FieldSpec& spec) : FormField(spec), m_field(createField(spec)) {
        connect(m_field, &FormField::editRequested, this, &FormField::editRequested);
        const bool hasRange = schema().type == ValueType::Integer || schema().type == ValueType::Number ||
                              schema().type == ValueType::Vector;
        const QString range = hasRange ? tr("Accepts %1.").arg(toQString(describeSchema(schema()))) : QString();
        setToolTip(escapeToolTip((toQString(schema().help).replace('`', '\'') + '\n' + range).trimmed()));
        if (schema().type == ValueType::Boolean) {
            setLayout(createRow({m_field}));
        } else if (isMultiRow(schema())) {
            QVBoxLayout* column = createFormColumn(this);
            column->addWidget(makeLabel());
            column->addWidget(m_field);
            m_field->setContentsMargins(formIndent, 0, 0, 3);
        } else {
            QWidget* label = makeLabel();
            const int defaultWidth = 7 * fontMetrics().height() - formIndent * static_cast<int>(spec.name.count('.'));
            label->setFixedWidth(m_checkBox != nullptr ? std::max(defaultWidth, m_checkBox->sizeHint().width())
                                                       : defaultWidth);
            QHBoxLayout* row = createRow({label, m_field});
            row->setSpacing(4);
            row->setStretch(1, 1);
            row->setAlignment(Qt::AlignLeft);
            setLayout(row);
        }
    }

private:
    QWidget* makeLabel() {
        QString text = toQString(schema().label.empty() ? schema().key : schema().label);
        if (schema().type == ValueType::Vector && !schema().unit.empty()) {
            text = tr("%1 (%2)").arg(text, schema().unit.starts_with("deg") ? "°" : toQString(schema().unit));
        }
        if (!needsCheckBox(schema())) {
            return createParagraph(text, isMultiRow(schema()) ? TextRole::Body : TextRole::Secondary);
        }
        m_checkBox = new QCheckBox(escapeMenuText(text));
        m_checkBox->setFocusPolicy(Qt::TabFocus);
        registerControl(m_checkBox, "On");
        connect(m_checkBox, &QCheckBox::clicked, this, [this](bool isOn) {
            requestEdit(!isOn                   ? Json()
                        : m_lastValue.is_null() ? getInitialValue(schema(), *spec().suggestions)
                                                : m_lastValue);
        });
        return m_checkBox;
    }

    void refresh() override {
        if (m_checkBox != nullptr) {
            m_checkBox->setChecked(!value().is_null());
            m_field->setVisible(!value().is_null());
            m_lastValue = value().is_null() ? m_lastValue : value();
        }
        m_field->setValue(value());
    }

    FormField* m_field;
    QCheckBox* m_checkBox = nullptr;
    Json m_lastValue;  ///< Restored when the box is checked again.
};

class ObjectField : public FormField {
public:
    explicit ObjectField(const FieldSpec& spec) : FormField(spec) {
        QVBoxLayout* column = createFormColumn(this);
        for (const Schema& child : schema().children) {
            const QString name = toQString(child.key);
            auto* field =
                new LabeledField({child, spec.name.isEmpty() ? name : spec.name + '.' + name, spec.suggestions});
            column->addWidget(field);
            m_fields.emplace_back(child.key, field);
            connect(field, &FormField::editRequested, this, [this, key = child.key](const FieldEdit& edit) {
                Json object = value().is_object() ? value() : Json::object();
                object[key] = edit.value;
                if (edit.value.is_null()) {
                    object.erase(key);
                }
                requestEdit(object, edit.stage);
            });
        }
    }

private:
    void refresh() override {
        for (const auto& [key, field] : m_fields) {
            field->setValue(getMember(value(), key));
        }
    }

    std::vector<std::pair<std::string, FormField*>> m_fields;
};

class ListField : public FormField {
public:
    explicit ListField(const FieldSpec& spec)
        : FormField(spec), m_column(createFormColumn(this)),
          m_add(createIconButton("", IconId::Add, tr("Add an entry"))) {
        m_add->setObjectName(spec.name + "Add");
        m_add->setText(tr("Add"));
        m_add->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        m_column->addWidget(m_add, 0, Qt::AlignLeft);
        connect(m_add, &QToolButton::clicked, this, [this] {
            Json items = value();
            items.push_back(getInitialValue(schema().children.front(), *this->spec().suggestions));
            requestEdit(items);
        });
    }

private:
    struct Row {
        QWidget* frame;
        FormField* field;
        QToolButton* remove;
    };

    void addRow() {
        const int index = static_cast<int>(m_rows.size());
        FieldSpec item{schema().children.front(), QString("%1[%2]").arg(spec().name).arg(index), spec().suggestions};
        item.schema.isRequired = true;
        item.schema.key = item.schema.key.empty() ? schema().key : item.schema.key;
        const Row row{new QFrame, createField(item), createIconButton("", IconId::Close, tr("Remove this entry"))};
        row.remove->setObjectName(item.name + "Remove");
        QHBoxLayout* layout = createRow({row.field, row.remove});
        layout->setSpacing(2);
        layout->setAlignment(row.remove, Qt::AlignTop);
        row.frame->setLayout(layout);
        if (isMultiRow(item.schema)) {
            row.frame->setProperty("role", "entry");
            layout->setContentsMargins(6, 4, 0, 4);
        }
        m_column->insertWidget(index, row.frame);
        m_rows.push_back(row);
        connect(row.field, &FormField::editRequested, this, [this, index](const FieldEdit& edit) {
            if (Json items = value(); index < std::ssize(items)) {
                items[index] = edit.value;
                requestEdit(items, edit.stage);
            }
        });
        connect(row.remove, &QToolButton::clicked, this, [this, index] {
            if (Json items = value(); index < std::ssize(items)) {
                items.erase(index);
                requestEdit(items);
            }
        });
    }

    void refresh() override {
        const Json items = value();
        while (m_rows.size() < items.size()) {
            addRow();
        }
        // Surplus rows are hidden, not deleted, because one of them may be emitting the current signal.
        for (int index = 0; index < std::ssize(m_rows); ++index) {
            m_rows[index].field->setValue(getItem(items, index));
            m_rows[index].frame->setVisible(index < std::ssize(items));
            m_rows[index].remove->setVisible(static_cast<double>(items.size()) > schema().minimum);
        }
        m_add->setVisible(static_cast<double>(items.size()) < schema().maximum);
    }

    QVBoxLayout* m_column;
    QToolButton* m_add;
    std::vector<Row> m_rows;
};

class VariantField : public FormField {
public:
    explicit VariantField(const FieldSpec& spec) : FormField(spec), m_kinds(createComboBox("", {})) {
        registerControl(m_kinds, "Kind");
        QVBoxLayout* column = createFormColumn(this);
        column->addWidget(m_kinds);
        for (Schema child : schema().children) {
            child.isRequired = true;
            child.key = schema().key;
            m_kinds->addItem(toQString(child.label.empty() ? describeSchema(child) : child.label));
            m_fields.push_back(createField({child, spec.name, spec.suggestions}));
            column->addWidget(m_fields.back());
            connect(m_fields.back(), &FormField::editRequested, this, &FormField::editRequested);
        }
        connect(m_kinds, &QComboBox::activated, this, [this](int kind) {
            if (m_fields[kind]->isHidden()) {
                requestEdit(getInitialValue(schema().children[kind], *this->spec().suggestions));
            }
        });
    }

private:
    void refresh() override {
        const std::vector<Schema>& alternatives = schema().children;
        if (!matchesSchema(alternatives[m_kinds->currentIndex()], value())) {
            const auto kind = std::ranges::find_if(
                alternatives, [this](const Schema& alternative) { return matchesSchema(alternative, value()); });
            m_kinds->setCurrentIndex(kind == alternatives.end() ? 0 : static_cast<int>(kind - alternatives.begin()));
        }
        m_fields[m_kinds->currentIndex()]->setValue(value());
        for (int kind = 0; kind < m_kinds->count(); ++kind) {
            m_fields[kind]->setVisible(kind == m_kinds->currentIndex());
        }
    }

    QComboBox* m_kinds;
    std::vector<FormField*> m_fields;
};

}  // namespace

FormField* createObjectField(const FieldSpec& spec) {
    return new ObjectField(spec);
}

FormField* createListField(const FieldSpec& spec) {
    return new ListField(spec);
}

FormField* createVariantField(const FieldSpec& spec) {
    return new VariantField(spec);
}

}  // namespace rigtailor::ui::widgets
