#pragma once

#include "core/base/Schema.h"

#include <QWidget>

#include <nlohmann/json.hpp>

#include <map>

/// The fields of a `SettingsForm`. A field only emits a change request; the form then sets the values top-down.
namespace rigtailor::ui::widgets {

enum class EditStage { Preview, Committed, Cancelled };

/// Model-dependent completion strings by setting key. Bone names use the empty key.
class FormSuggestions : public QObject {
    Q_OBJECT
public:
    using QObject::QObject;

    void setTexts(const QString& key, const QStringList& texts);
    QStringList getTexts(const Schema& schema) const;

signals:
    void changed();

private:
    std::map<QString, QStringList> m_texts;
};

struct FieldSpec {
    Schema schema;
    QString name;  ///< The full key path.
    const FormSuggestions* suggestions = nullptr;
};

/// A change to the serialized settings. A null `value` removes the key.
struct FieldEdit {
    Json value;
    EditStage stage = EditStage::Committed;
};

class FormField : public QWidget {
    Q_OBJECT
public:
    /// Displays `value`, or the default if it is null.
    void setValue(const Json& value);

signals:
    void editRequested(const rigtailor::ui::widgets::FieldEdit& edit);

protected:
    explicit FormField(FieldSpec spec);

    void requestEdit(Json newValue, EditStage stage = EditStage::Committed) {
        emit editRequested({std::move(newValue), stage});
    }

    /// Updates the controls after `value()` has changed.
    virtual void refresh() = 0;

    const FieldSpec& spec() const { return m_spec; }
    const Schema& schema() const { return m_spec.schema; }
    const Json& value() const { return m_value; }

    /// Sets the object name of `control` to the key path plus `suffix`, and blocks wheel events unless it has the
    /// focus.
    void registerControl(QWidget* control, const char* suffix = "");
    bool eventFilter(QObject* control, QEvent* event) override;

private:
    FieldSpec m_spec;
    Json m_value;
    bool m_needsFirstRefresh = true;
};

/// These accessors return null, 0 or an empty string if `value` has a different type or lacks the element.
Json getMember(const Json& value, const std::string& key);
Json getItem(const Json& value, size_t index);
double toNumber(const Json& value);
QString toText(const Json& value);

/// Returns the value of a newly enabled or added `schema`. A string without suggestions is empty.
Json getInitialValue(const Schema& schema, const FormSuggestions& suggestions);

/// Creates the unlabeled field for the setting type of `spec`.
FormField* createField(const FieldSpec& spec);

FormField* createBooleanField(const FieldSpec& spec);
FormField* createNumberField(const FieldSpec& spec);
FormField* createVectorField(const FieldSpec& spec);
FormField* createTextField(const FieldSpec& spec);
FormField* createObjectField(const FieldSpec& spec);
FormField* createListField(const FieldSpec& spec);
FormField* createVariantField(const FieldSpec& spec);

}  // namespace rigtailor::ui::widgets
