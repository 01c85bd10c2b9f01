#pragma once

#include "ui/session/EditorContext.h"
#include "ui/viewport/Viewport.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/ThemeColors.h"

#include <QMenu>
#include <QToolBar>

namespace rigtailor::ui::shell {

/// Populates the View menu and the viewport toolbar, and persists their options.
class ViewActions : public QObject {
    Q_OBJECT
public:
    ViewActions(EditorContext& context, viewport::Viewport& viewport, QMenu& menu, QToolBar& bar);

    /// Applies `theme` without persisting it.
    void showTheme(widgets::Theme theme);

private:
    QAction* addToggle(const char* name, const QString& text, const QString& toolTip, bool render::ViewOptions::* flag);
    void addToggles(QToolBar& bar);
    void addCameraActions(viewport::Viewport& viewport, QToolBar& bar);
    /// A null `settingsKey` disables persistence; otherwise index 0 is the default.
    void addOptionGroup(const QString& title, const QStringList& names, const char* settingsKey,
                        const std::function<int()>& getIndex, const std::function<void(int)>& setIndex);

    ViewState& m_viewState;
    QMenu& m_menu;
};

}  // namespace rigtailor::ui::shell
