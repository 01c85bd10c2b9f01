#pragma once

#include "ui/session/Selection.h"
#include "ui/viewport/Viewport.h"

namespace rigtailor::ui::shell {

/// On a right click without a drag, selects the bone under the pointer and shows the bone actions, if there are any.
class ViewportMenu : public QObject {
public:
    /// `viewport` takes ownership.
    ViewportMenu(viewport::Viewport& viewport, const Selection& selection);

    void setBoneActions(const QList<QAction*>& boneActions) { m_boneActions = boneActions; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void showMenu(const QPointF& pixel);

    viewport::Viewport& m_viewport;
    const Selection& m_selection;
    QList<QAction*> m_boneActions;
    std::optional<QPointF> m_pressPixel;
};

}  // namespace rigtailor::ui::shell
