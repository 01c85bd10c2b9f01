#pragma once

#include "core/retarget/PlacementSettings.h"
#include "ui/render/ViewInput.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/SettingsForm.h"
#include "ui/workspaces/ViewportContent.h"
#include "ui/workspaces/retarget/RetargetController.h"

namespace rigtailor::ui::workspaces {

/// Sets the direction, timing and position of the selected clip on the target, and scales it to a head height.
class RootAlignmentPane : public QWidget {
    Q_OBJECT
public:
    RootAlignmentPane(EditorContext& context, RetargetController& run);

    /// Whether the aligned clip is displayed. Required by `buildContent`, `getTimelineAnnotations`, `getDuration`.
    bool isAligning() const { return isVisible() && m_motion.has_value(); }
    ViewportContent buildContent() const;
    TimelineAnnotations getTimelineAnnotations() const;
    float getDuration() const;

    void moveHandle(const render::HandleDrag& drag, bool isCommitted);
    /// Displays the stored goal and discards any preview.
    void showStoredGoal();

signals:
    void changed();

private:
    void syncWithClip();
    void solveGoal(const retarget::GoalSettings& settings);
    void storeGoal(const retarget::GoalSettings& settings);
    /// Sets each member that the user has just enabled to the value that leaves the clip unchanged.
    retarget::GoalSettings initializeEnabledGoals(retarget::GoalSettings settings) const;
    const retarget::RetargetRig& rig() const { return m_library->retargeter.target(); }
    const retarget::Release& getRelease() const { return *m_motion->hands[*m_motion->selectThrowingHand(m_goal.hand)]; }

    EditorContext& m_context;
    RetargetController& m_run;
    widgets::SettingsForm<retarget::GoalSettings>* m_form;
    widgets::Notice* m_result;
    std::shared_ptr<const operations::EvaluatedLibrary> m_library;  ///< Keeps `m_clip` alive.
    const retarget::RetargetedClip* m_clip = nullptr;
    std::optional<retarget::ClipMotion> m_motion;
    retarget::PlacementGoal m_goal;
    retarget::Placement m_placement;
};

}  // namespace rigtailor::ui::workspaces
