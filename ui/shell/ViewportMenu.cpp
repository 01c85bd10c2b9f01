#include "ui/shell/ViewportMenu.h"

#include <QMenu>
#include <QMouseEvent>

#include <algorithm>
#include <utility>

namespace rigtailor::ui::shell {

ViewportMenu::ViewportMenu(viewport::Viewport& viewport, const Selection& selection)
    : QObject(&viewport), m_viewport(viewport), m_selection(selection) {
    viewport.installEventFilter(this);
}

bool ViewportMenu::eventFilter(QObject* /*watched*/, QEvent* event) {
    constexpr qreal dragThresholdInPixels = 4;
    const QEvent::Type type = event->type();
    if (type != QEvent::MouseButtonPress && type != QEvent::MouseMove && type != QEvent::MouseButtonRelease) {
        return false;
    }
    const auto* mouse = static_cast<QMouseEvent*>(event);
    if (type == QEvent::MouseButtonPress) {
        // During a gizmo drag or a stroke, a right click cancels it instead.
        const bool isMenuClick = mouse->button() == Qt::RightButton && !m_viewport.tools().isActive();
        m_pressPixel = isMenuClick ? std::optional(mouse->position()) : std::nullopt;
    } else if (m_pressPixel && (mouse->position() - *m_pressPixel).manhattanLength() > dragThresholdInPixels) {
        m_pressPixel.reset();
    } else if (type == QEvent::MouseButtonRelease && std::exchange(m_pressPixel, std::nullopt)) {
        showMenu(mouse->position());
    }
    return false;
}

void ViewportMenu::showMenu(const QPointF& pixel) {
    if (m_boneActions.isEmpty()) {
        return;
    }
    // A click on one of several selected bones keeps them all selected.
    if (const render::InstanceBone picked = m_viewport.pickBone(pixel); picked.bone != noBone) {
        const bool isSelectedModel = m_viewport.drawList().instances[picked.instance].selectedBone != noBone;
        if (!isSelectedModel || !std::ranges::contains(m_selection.bones(), picked.bone)) {
            emit m_viewport.bonePicked(picked.instance, picked.bone);
        }
    }
    auto* menu = new QMenu(m_viewport.window());
    menu->setObjectName("viewportMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addActions(m_boneActions);
    menu->popup(m_viewport.mapToGlobal(pixel.toPoint()));
}

}  // namespace rigtailor::ui::shell
