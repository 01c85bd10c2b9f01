#pragma once

#include "core/base/Schema.h"

#include <QWidget>

namespace rigtailor::ui::widgets {

class FormField;
class FormSuggestions;

/// The part of `SettingsForm` that does not depend on the settings type. For tests, a field's object name is its key
/// path (`look_at.chain[0].share`, `offset.x`), with the suffix `Slider` for its slider, `On` for its check box, `Kind`
/// for a variant's selector, and `Add` or `Remove` for list buttons.
class SchemaForm : public QWidget {
    Q_OBJECT
public:
    /// Sets the suggestions that every `Bone` field lists after its `allowedValues`.
    void setBones(const QStringList& names);
    /// Sets the suggestions for `String` fields whose last key is `key`, such as clip names for "clip".
    void setSuggestions(const QString& key, const QStringList& texts);

signals:
    /// Emitted only for user input. `key` is the top-level key that has changed, and `getValue()` includes the change.
    /// A slider drag emits `previewed` repeatedly, then `edited` once, or `cancelled` if the value is unchanged.
    void previewed(const QString& key);
    void edited(const QString& key);
    void cancelled();

protected:
    SchemaForm(Schema schema, std::span<const Schema> fields);

    void displayValue(const void* settings);
    void readValue(void* settings, const QString& key) const;

private:
    struct Values;

    Schema m_schema;
    FormSuggestions* m_suggestions;
    FormField* m_root;
    std::shared_ptr<Values> m_values;
};

/// Edits a `Settings` with one row per item of `fields`, which are children of `schema`. Other members that `schema`
/// describes are preserved. An optional member has a check box or an empty item that resets it.
template <class Settings>
class SettingsForm : public SchemaForm {
public:
    explicit SettingsForm(std::span<const Schema> fields = Settings::getSchema().children,
                          const Schema& schema = Settings::getSchema())
        : SchemaForm(schema, fields) {}

    /// Displays `settings` without signals, preserving focus and drag. Call it after every edit, even if rejected.
    void setValue(const Settings& settings) { displayValue(&settings); }

    /// Returns the displayed settings; or with `key`, the defaults and only that member.
    Settings getValue(const QString& key = {}) const {
        Settings settings{};
        readValue(&settings, key);
        return settings;
    }
};

}  // namespace rigtailor::ui::widgets
