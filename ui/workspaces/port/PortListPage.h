#pragma once

#include "ui/widgets/Controls.h"
#include "ui/widgets/SettingsForm.h"
#include "ui/workspaces/port/PortController.h"

namespace rigtailor::ui::workspaces {

/// A list of parts of the model, above an editor that applies to all selected rows.
class PortListPage : public QWidget {
    Q_OBJECT
protected:
    struct Row {
        std::string key;  ///< The key in the settings, and the text of the first column.
        QString detail;
        bool isEdited = false;
        bool isDimmed = false;
    };

    /// `name` is the object name of the list, and with the suffix "Reset" that of the reset button.
    PortListPage(PortController& controller, const char* name, const QStringList& columns, const QString& hint,
                 const QString& emptyText);

    PortController& controller() const { return m_controller; }

    /// Takes ownership of `editor`. Call it once, from the constructor.
    void setEditor(QWidget* editor);

    /// Returns the keys of the selected rows, in row order.
    std::vector<std::string> listSelectedKeys() const;

    /// Calls `edit` with the settings and each selected key, and stores the result as one undo step.
    void editSelection(const std::function<void(source::PortSettings&, const std::string& key)>& edit);

    /// The following are called only if the controller has a model.
    virtual std::vector<Row> listRows() const = 0;
    /// Returns the keys of the stored settings. They are listed if planning fails, so that they can be reset.
    virtual std::vector<std::string> listStoredKeys() const = 0;
    /// Displays the effective values of `key`, which is the first selected row.
    virtual void updateEditor(const std::string& key) = 0;
    virtual void resetRow(source::PortSettings& settings, const std::string& key) const = 0;

private:
    void updateRows();
    void updateSelection();

    PortController& m_controller;
    std::vector<Row> m_rows;
    bool m_listsStoredKeys = false;  ///< The rows can only be reset.
    QString m_emptyText;
    QLabel* m_hint;
    QString m_hintText;
    QTreeWidget* m_list;
    QWidget* m_editor = new QWidget;
    QWidget* m_fields = nullptr;
    QPushButton* m_reset;
};

/// Creates a form for `Settings` whose fields always have a value, except for text. It displays effective values.
template <class Settings>
widgets::SettingsForm<Settings>* createEffectiveValueForm(std::initializer_list<std::string_view> optionalKeys = {}) {
    std::vector<Schema> fields = Settings::getSchema().children;
    for (Schema& field : fields) {
        field.isRequired = field.type != ValueType::String && field.type != ValueType::Path &&
                           !std::ranges::contains(optionalKeys, field.key);
    }
    return new widgets::SettingsForm<Settings>(fields);
}

/// Copies to `target` those of `members` in which `edited` differs from `displayed`.
template <class Settings, class... Values>
void copyChangedMembers(Settings& target, const Settings& displayed, const Settings& edited,
                        Values Settings::*... members) {
    ((target.*members = edited.*members == displayed.*members ? target.*members : edited.*members), ...);
}

/// Returns the value of `key` in `map`, or `fallback`.
template <class Value>
Value getSettingsEntry(const std::map<std::string, Value>& map, const std::string& key, const Value& fallback = {}) {
    const auto found = map.find(key);
    return found == map.end() ? fallback : found->second;
}

}  // namespace rigtailor::ui::workspaces
