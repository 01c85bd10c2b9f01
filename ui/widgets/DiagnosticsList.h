#pragma once

#include "ui/session/EditorContext.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/MessageTable.h"

#include <QTimer>

namespace rigtailor::ui::widgets {

/// Lists the selected model's diagnostics. A click selects the bone, and Fix runs the repair, after showing a diff if
/// it modifies a file. Fix All applies the rig's automatic repairs. An empty list collapses to its heading. The height
/// does not change during a mouse press or oscillate during playback, which would resize the viewport.
class DiagnosticsList : public QWidget {
    Q_OBJECT
public:
    explicit DiagnosticsList(EditorContext& context);

    /// Displays `diagnostics` deduplicated, in descending order of severity.
    void setDiagnostics(const Diagnostics& diagnostics);

    /// A collapsed list shows only the counts.
    void setCollapsed(bool isCollapsed);
    bool isCollapsed() const { return m_isCollapsed; }

signals:
    void diagnosticClicked(const rigtailor::Diagnostic& diagnostic);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Expands immediately, but collapses only after the list has been empty for the `m_layoutTimer` interval.
    void updateExpansion(bool hasTimedOut);
    void updateTableVisibility();
    void fillRow(int row);
    void updateCounts();
    void activateRow(int row);
    void copyToClipboard(bool onlySelected) const;
    void applyRepair(const Repair& repair);
    /// These append to the edit stack, and show the result in the Rig workspace.
    void applyRigRepair(const Repair& repair);
    void applyAutomaticRepairs();

    EditorContext& m_context;
    Diagnostics m_diagnostics;
    bool m_isCollapsed = false;  ///< Set by the user.
    bool m_isExpandable = false;
    bool m_wasOpenedByPlayback = false;  ///< Reset by the next edit, selection or pause.
    bool m_isRepairingRig = false;       ///< Prevents a double click from applying a repair twice.
    QTimer m_layoutTimer{this};
    QPushButton* m_fixAll = createButton("fixAll", tr("Fix All"));
    QToolButton* m_collapseButton =
        createIconButton("collapseDiagnostics", IconId::Expanded, tr("Show or hide diagnostics"));
    IconLabel* m_severityIcon = new IconLabel(IconId::Success, 16);
    QLabel* m_counts = createLabel({}, TextRole::Secondary);
    QToolButton* m_copy = createIconButton("copyDiagnostics", IconId::Copy, tr("Copy all diagnostics"));
    MessageTable* m_table;
};

}  // namespace rigtailor::ui::widgets
