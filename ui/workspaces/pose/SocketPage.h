#pragma once

#include "ui/widgets/Controls.h"
#include "ui/widgets/SettingsForm.h"
#include "ui/workspaces/pose/PosePreview.h"

namespace rigtailor::ui::workspaces {

/// Edits one socket at a time. Fields that the user has not overridden show the measured values.
class SocketPage : public QWidget {
    Q_OBJECT
public:
    SocketPage(EditorContext& context, PosePreview& preview);

    /// Updates the socket list, with `bones` as the bone name suggestions. Requires a selected rig.
    void updateList(const QStringList& bones);

    QString getSelectedName() const { return m_list->currentText(); }
    void selectSocket(const QString& name);

signals:
    void selectionChanged();

private:
    using Form = widgets::SettingsForm<pose::SocketSettings>;

    Form* addForm(QVBoxLayout* column, std::initializer_list<std::string_view> keys);
    /// Returns the stored settings with the member `key` of the selected socket taken from `values`.
    pose::PoseSettings applySocketEdit(const pose::SocketSettings& values, const QString& key) const;
    pose::PoseSettings replaceSocket(const QString& name, const pose::SocketSettings& entry) const;
    void showSelectedSocket();
    void addSocket();
    void exportSockets(const QString& suffix);
    void copyAttachments();

    EditorContext& m_context;
    PosePreview& m_preview;
    QComboBox* m_list;
    QLabel* m_origin;
    QPushButton* m_reset;
    Form* m_name = nullptr;
    Form* m_values = nullptr;
    Form* m_spacing = nullptr;
};

}  // namespace rigtailor::ui::workspaces
