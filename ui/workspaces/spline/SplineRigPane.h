#pragma once

#include "ui/widgets/SettingsForm.h"
#include "ui/workspaces/spline/SplineEditor.h"

namespace rigtailor::ui::workspaces {

/// Edits all rig options. The rig is rebuilt on every change, including during a slider drag.
class SplineRigPane : public QWidget {
    Q_OBJECT
public:
    explicit SplineRigPane(SplineEditor& editor);

private:
    /// Creates a form for the options from `firstKey` to `lastKey`, in schema order.
    QWidget* createForm(std::string_view firstKey, std::string_view lastKey);
    void commitSetting(spline::SplineSettings settings, const std::string& key);

    SplineEditor& m_editor;
};

}  // namespace rigtailor::ui::workspaces
