#include "ui/widgets/SettingsForm.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/form/FormField.h"

namespace rigtailor::ui::widgets {
namespace {

int countEmptyStrings(const Json& value) {
    return value.is_structured()
               ? std::ranges::fold_left(value | std::views::transform(countEmptyStrings), 0, std::plus())
               : static_cast<int>(isEmptyString(value));
}

QString findChangedKey(const Schema& schema, const Json& before, const Json& after) {
    const auto changed = std::ranges::find_if(schema.children, [&](const Schema& field) {
        return getMember(before, field.key) != getMember(after, field.key);
    });
    return changed == schema.children.end() ? QString() : QString::fromStdString(changed->key);
}

}  // namespace

struct SchemaForm::Values {
    Json committed = Json::object();
    Json current = Json::object();  ///< Differs from `committed` during a preview.
};

SchemaForm::SchemaForm(Schema schema, std::span<const Schema> fields)
    : m_schema(std::move(schema)), m_suggestions(new FormSuggestions(this)),
      m_root(createObjectField(
          {{.type = ValueType::Object, .children = {fields.begin(), fields.end()}}, {}, m_suggestions})),
      m_values(std::make_shared<Values>()) {
    createColumn(this, 0)->addWidget(m_root);
    m_root->setValue(m_values->committed);
    connect(m_root, &FormField::editRequested, this, [this](const FieldEdit& edit) {
        auto& [committed, current] = *m_values;
        const QString key = findChangedKey(m_schema, committed, edit.value);
        if (edit.stage == EditStage::Preview) {
            current = edit.value;
            emit previewed(key);
            return;
        }
        if (edit.stage == EditStage::Committed) {
            m_root->setValue(edit.value);
        }
        // A new entry with an empty name or path would be rejected, so the edit is deferred until it is filled in.
        if (edit.stage == EditStage::Committed && !key.isEmpty() &&
            countEmptyStrings(edit.value) <= countEmptyStrings(committed)) {
            current = committed = edit.value;
            emit edited(key);
        } else {
            current = committed;
            emit cancelled();
        }
    });
}

void SchemaForm::displayValue(const void* settings) {
    m_values->current = serialize(m_schema, settings);
    if (std::exchange(m_values->committed, m_values->current) != m_values->current) {
        m_root->setValue(m_values->committed);
    }
}

void SchemaForm::readValue(void* settings, const QString& key) const {
    const std::string name = key.toStdString();
    m_schema.read(m_schema, name.empty() ? m_values->current : Json{{name, getMember(m_values->current, name)}},
                  settings);
}

void SchemaForm::setBones(const QStringList& names) {
    m_suggestions->setTexts({}, names);
}

void SchemaForm::setSuggestions(const QString& key, const QStringList& texts) {
    m_suggestions->setTexts(key, texts);
}

}  // namespace rigtailor::ui::widgets
