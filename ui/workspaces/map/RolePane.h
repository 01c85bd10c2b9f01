#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/map/MapEditor.h"

namespace rigtailor::ui::workspaces {

class BonePicker;
class CandidateButton;

/// Shows the current role's bone and candidates, with controls to reassign it.
class RolePane : public QWidget {
    Q_OBJECT
public:
    explicit RolePane(MapEditor& editor);

    void showPicker();

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { updatePanel(); }

private:
    void updatePanel();
    void showCandidates();

    MapEditor& m_editor;
    QLabel* m_title = widgets::createLabel({}, widgets::TextRole::Heading);
    QLabel* m_state = widgets::createLabel({}, widgets::TextRole::Secondary);
    QPushButton* m_bone = widgets::createButton("roleBone", {}, widgets::createIcon(widgets::IconId::Search));
    QToolButton* m_revert;
    QToolButton* m_clear;
    std::vector<CandidateButton*> m_candidates;
    QLabel* m_noCandidate = widgets::createParagraph({}, widgets::TextRole::Secondary);
    BonePicker* m_picker;
};

}  // namespace rigtailor::ui::workspaces
