#include "ui/shell/ViewActions.h"

#include "ui/shell/Appearance.h"
#include "ui/shell/UserFiles.h"

#include <QActionGroup>

namespace rigtailor::ui::shell {

using namespace render;
using namespace widgets;

ViewActions::ViewActions(EditorContext& context, viewport::Viewport& viewport, QMenu& menu, QToolBar& bar)
    : QObject(&menu), m_viewState(context.viewState), m_menu(menu) {
    addToggles(bar);
    menu.addSeparator();
    addCameraActions(viewport, bar);
    menu.addSeparator();
    addOptionGroup(
        tr("Rest &Pose"), {tr("&Bind Pose"), tr("&Default Pose")}, nullptr,
        [this] { return static_cast<int>(m_viewState.restPose()); },
        [this](int index) { m_viewState.setRestPose(static_cast<RestPoseKind>(index)); });
    addOptionGroup(
        tr("Ant&i-aliasing (MSAA)"), {tr("&Automatic"), tr("&On"), tr("O&ff")}, "view/multisampling",
        [this] { return static_cast<int>(m_viewState.options().multisampling); },
        [this](int index) { m_viewState.setOption(&ViewOptions::multisampling, static_cast<Multisampling>(index)); });
    addOptionGroup(
        tr("T&heme"), {tr("&Dark"), tr("&Light")}, "view/theme", [] { return static_cast<int>(getCurrentTheme()); },
        [this](int index) { showTheme(static_cast<Theme>(index)); });
}

void ViewActions::showTheme(Theme theme) {
    applyTheme(theme);
    m_viewState.setOption(&ViewOptions::colors,
                          theme == Theme::Dark ? ViewColors::createDarkColors() : ViewColors::createLightColors());
}

QAction* ViewActions::addToggle(const char* name, const QString& text, const QString& toolTip,
                                bool ViewOptions::* flag) {
    const QString key = QString("view/") + name;
    QAction* action = m_menu.addAction(text, this, [this, key, flag](bool isOn) {
        m_viewState.setOption(flag, isOn);
        openUserSettings().setValue(key, isOn);
    });
    action->setObjectName(name);
    action->setCheckable(true);
    action->setToolTip(toolTip);
    action->setIconVisibleInMenu(false);
    connect(&m_viewState, &ViewState::changed, action, [=, this] { action->setChecked(m_viewState.options().*flag); });
    m_viewState.setOption(flag, openUserSettings().value(key, m_viewState.options().*flag).toBool());
    return action;
}

void ViewActions::addToggles(QToolBar& bar) {
    const auto addToBar = [&bar](IconId iconId, QAction* action) {
        action->setIcon(createIcon(iconId));
        bar.addAction(action);
    };
    addToBar(IconId::Mesh, addToggle("mesh", tr("&Mesh"), tr("Show the meshes"), &ViewOptions::showsMesh));
    addToBar(IconId::Texture, addToggle("textures", tr("&Textures"), tr("Show textures"), &ViewOptions::showsTextures));
    addToBar(IconId::Wireframe,
             addToggle("wireframe", tr("&Wireframe"), tr("Show the triangles' edges"), &ViewOptions::showsWireframe));
    addToBar(IconId::Weights, addToggle("weights", tr("W&eights"), tr("Show the selected bone's weights on the mesh"),
                                        &ViewOptions::showsWeights));
    bar.addSeparator();
    addToBar(IconId::Bone, addToggle("bones", tr("&Bones"), tr("Show the skeleton"), &ViewOptions::showsBones));
    addToBar(IconId::Axes, addToggle("axes", tr("A&xes"), tr("Show each bone's axes"), &ViewOptions::showsBoneAxes));
    addToBar(IconId::Names, addToggle("names", tr("&Names"), tr("Show bone names"), &ViewOptions::showsNames));
    addToggle("floor", tr("Fl&oor"), {}, &ViewOptions::showsFloor);
    addToggle("ruler", tr("Height &Ruler"), {}, &ViewOptions::showsRuler);
    addToggle("hint", tr("Navi&gation Hint"), {}, &ViewOptions::showsHint);
}

void ViewActions::addCameraActions(viewport::Viewport& viewport, QToolBar& bar) {
    auto* frame = m_menu.addAction(tr("&Frame Selection"), Qt::Key_F, &viewport, &viewport::Viewport::frameSelection);
    frame->setIcon(createIcon(IconId::Frame));
    frame->setIconVisibleInMenu(false);
    frame->setIconText(tr("Frame"));
    frame->setToolTip(tr("Fill the view with the selected bone, or with everything (F)"));
    bar.addSeparator();
    bar.addAction(frame);
    m_menu.addAction(tr("Reset &View"), Qt::Key_Home, &viewport, &viewport::Viewport::resetView);
    QMenu* sides = m_menu.addMenu(tr("&Look From"));
    using enum viewport::ViewSide;
    const std::tuple<QString, const char*, viewport::ViewSide> entries[] = {
        {tr("&Front"), "1", Front},      {tr("&Back"), "Ctrl+1", Back}, {tr("&Left"), "3", Left},
        {tr("&Right"), "Ctrl+3", Right}, {tr("&Top"), "7", Top},        {tr("B&ottom"), "Ctrl+7", Bottom}};
    for (const auto& [text, keys, side] : entries) {
        sides->addAction(text, QKeySequence(keys), &viewport, [&viewport, from = side] { viewport.setViewSide(from); });
    }
    m_menu.addAction(tr("Perspective / Orthographi&c"), Qt::Key_5, &viewport, &viewport::Viewport::toggleOrthographic);
}

void ViewActions::addOptionGroup(const QString& title, const QStringList& names, const char* settingsKey,
                                 const std::function<int()>& getIndex, const std::function<void(int)>& setIndex) {
    QMenu* submenu = m_menu.addMenu(title);
    auto* group = new QActionGroup(submenu);
    for (int index = 0; index < names.size(); ++index) {
        QAction* action = submenu->addAction(names[index], this, [setIndex, settingsKey, index] {
            setIndex(index);
            if (settingsKey != nullptr) {
                openUserSettings().setValue(settingsKey, index);
            }
        });
        action->setCheckable(true);
        group->addAction(action);
    }
    connect(submenu, &QMenu::aboutToShow, this, [group, getIndex] { group->actions()[getIndex()]->setChecked(true); });
    if (settingsKey != nullptr) {
        const int stored = openUserSettings().value(settingsKey).toInt();
        setIndex(stored >= 0 && stored < names.size() ? stored : 0);
    }
}

}  // namespace rigtailor::ui::shell
