#include "ui/shell/WorkArea.h"

#include "ui/shell/UserFiles.h"
#include "ui/widgets/BodyGroupPicker.h"

namespace rigtailor::ui::shell {
using namespace viewport;
using namespace widgets;
using namespace workspaces;

WorkArea::WorkArea(EditorContext& context, const std::vector<Workspace*>& workspaces, Renderer renderer)
    : m_context(context), m_viewport(new Viewport(nullptr, renderer)) {
    auto* sidebar = new QWidget;
    QVBoxLayout* sideColumn = createColumn(sidebar);
    sideColumn->setContentsMargins(panelSpacing, 4, panelSpacing, panelSpacing);
    sideColumn->addWidget(m_outliner, 1);
    sideColumn->addWidget(new BodyGroupPicker(context));

    m_viewBar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* view = new QWidget;
    QVBoxLayout* viewColumn = createColumn(view, 0, {m_viewBar});
    viewColumn->setSpacing(0);
    viewColumn->addWidget(m_viewport, 1);
    viewColumn->addWidget(m_timeline);
    m_centerSplitter->addWidget(view);
    m_centerSplitter->addWidget(m_diagnostics);
    m_centerSplitter->setStretchFactor(0, 1);
    m_centerSplitter->setStretchFactor(1, 1);  // Otherwise the collapsed diagnostics list keeps its height.
    m_centerSplitter->setSizes({530, 140});

    for (Workspace* item : workspaces) {
        m_panels->addWidget(item);
        // Ignore hidden workspaces: they may be notified of an edit before the active one has updated.
        connect(item, &Workspace::changed, this, [this, item] {
            if (item == &currentWorkspace()) {
                refresh();
            }
        });
        connect(item, &Workspace::redrawRequested, this, [this, item] {
            if (item == &currentWorkspace()) {
                redraw();
            }
        });
        connect(item, &Workspace::framingRequested, this, [this] {
            refresh();
            m_viewport->frameSelection();
        });
    }
    addWidget(sidebar);
    addWidget(m_centerSplitter);
    addWidget(m_panels);
    setStretchFactor(1, 1);
    setSizes({260, 740, 360});
    for (QSplitter* splitter : {static_cast<QSplitter*>(this), m_centerSplitter}) {
        splitter->setChildrenCollapsible(false);
        splitter->setHandleWidth(2);
    }

    context.connectRefresh(this, &WorkArea::refresh);
    connect(&context.diagnostics, &ModelDiagnostics::changed, this, &WorkArea::refresh);
    connect(&context.jobs, &JobQueue::becameIdle, this, &WorkArea::refresh);
    connect(&context.playback, &Playback::changed, this, &WorkArea::redraw);
    connect(&context.viewState, &ViewState::changed, this, &WorkArea::redraw);
    connect(m_outliner, &Outliner::bonePicked, this,
            [this](int model, int bone) { currentWorkspace().pickBone(model, bone); });
    connect(m_viewport, &Viewport::bonePicked, this, [this](int instance, int bone) {
        currentWorkspace().pickBone(instance < 0 ? 0 : m_instanceModels[instance], bone);
    });
    connectTools();
    refresh();
}

void WorkArea::connectTools() {
    const auto forwardSignal = [this]<class... Values>(auto* sender, auto signal, void (Workspace::*slot)(Values...)) {
        connect(sender, signal, this, [this, slot](Values... values) { (currentWorkspace().*slot)(values...); });
    };
    ViewTools* tools = &m_viewport->tools();
    forwardSignal(tools, &ViewTools::handleClicked, &Workspace::selectHandle);
    forwardSignal(tools, &ViewTools::handleMoved, &Workspace::previewDrag);
    forwardSignal(tools, &ViewTools::handleDropped, &Workspace::commitDrag);
    forwardSignal(tools, &ViewTools::handleDragCancelled, &Workspace::cancelDrag);
    forwardSignal(tools, &ViewTools::strokeBegan, &Workspace::beginStroke);
    forwardSignal(tools, &ViewTools::brushed, &Workspace::addDab);
    forwardSignal(tools, &ViewTools::strokeFinished, &Workspace::finishStroke);
    forwardSignal(tools, &ViewTools::strokeCancelled, &Workspace::cancelStroke);
    forwardSignal(&m_timeline->lanes(), &TimelineLanes::targetClicked, &Workspace::handleAnnotationClick);
    forwardSignal(&m_timeline->lanes(), &TimelineLanes::keyMoved, &Workspace::handleKeyDrag);
    forwardSignal(&m_timeline->lanes(), &TimelineLanes::keyReleased, &Workspace::handleKeyRelease);
    forwardSignal(m_diagnostics, &DiagnosticsList::diagnosticClicked, &Workspace::handleDiagnosticClick);
    forwardSignal(m_outliner, &Outliner::reparentRequested, &Workspace::reparentBones);
    // Queued, because a redraw can move the camera, and the workspace may then request another redraw.
    const auto forwardViewpoint = [this] { currentWorkspace().setViewpoint(m_viewport->viewpoint()); };
    connect(m_viewport, &Viewport::viewpointChanged, this, forwardViewpoint, Qt::QueuedConnection);
}

void WorkArea::showWorkspace(Workspace& workspace) {
    m_viewport->tools().cancelInteraction();
    if (&workspace != m_panels->currentWidget() && m_panels->isAncestorOf(window()->focusWidget())) {
        m_viewport->setFocus();  // Otherwise the panel's first button gets the focus and consumes Space.
    }
    m_panels->setCurrentWidget(&workspace);
    m_outliner->setBoneActions(workspace.getBoneActions());
    m_viewportMenu->setBoneActions(workspace.getBoneActions());
    m_context.playback.setSource(workspace.identity().id, workspace.getTimelineSource());
    workspace.setViewpoint(m_viewport->viewpoint());
    if (!workspace.hasTimeline()) {
        m_context.playback.setPlaying(false);
    }
    refresh();
}

void WorkArea::resetFraming() {
    m_framing = {};
    frameNewInstances();
}

void WorkArea::restoreLayout() {
    restoreState(openUserSettings().value("layout/columns").toByteArray());
    m_centerSplitter->restoreState(openUserSettings().value("layout/rows").toByteArray());
    m_diagnostics->setCollapsed(openUserSettings().value("layout/findings_folded").toBool());
}

void WorkArea::saveLayout() const {
    openUserSettings().setValue("layout/columns", saveState());
    openUserSettings().setValue("layout/rows", m_centerSplitter->saveState());
    openUserSettings().setValue("layout/findings_folded", m_diagnostics->isCollapsed());
}

void WorkArea::refresh() {
    const auto model = m_context.selectedModel();
    m_context.playback.setSource(currentWorkspace().identity().id, currentWorkspace().getTimelineSource());
    const bool hasClips = m_context.playback.frameCount() > 0 || (model && !model->clips.empty());
    m_timeline->setVisible(hasClips && currentWorkspace().hasTimeline());
    Diagnostics diagnostics = m_context.diagnostics.getDiagnostics(m_context.selection.model());
    diagnostics.append_range(currentWorkspace().getDiagnostics());
    m_diagnostics->setDiagnostics(diagnostics);
    m_outliner->setBoneAnnotations(currentWorkspace().getBoneAnnotations());
    redraw();
}

void WorkArea::redraw() {
    ViewportContent content = currentWorkspace().buildContent();
    render::ViewOptions options = m_context.viewState.options();
    const auto selected = m_context.selectedModel();
    const bool showsSourceModel = std::ranges::any_of(content.drawList.instances, [](const auto& instance) {
        return instance.model &&
               (instance.model->format == FileFormat::Reference || isSourceFormat(instance.model->format));
    });
    const bool usesSourceUnits = showsSourceModel || (selected && isSourceFormat(selected->format));
    options.rulerUnit = usesSourceUnits ? render::RulerUnit::SourceUnits : render::RulerUnit::Meters;
    m_viewport->setOptions(options);
    m_viewport->setFacing(content.facingInWorld);
    m_viewport->setDrawList(std::move(content.drawList));

    m_timeline->lanes().setAnnotations(currentWorkspace().getTimelineAnnotations());

    m_instanceModels = std::move(content.models);
    m_instanceModels.resize(m_viewport->drawList().instances.size());
    m_framingKey = content.framingKey;
    frameNewInstances();
}

void WorkArea::frameNewInstances() {
    FramingState current{.framingKey = m_framingKey};
    for (size_t index = 0; index < m_instanceModels.size(); ++index) {
        if (m_instanceModels[index] != 0) {
            current.files.push_back(m_context.document.getModelPath(m_instanceModels[index]));
        }
        current.offsetInstanceCount +=
            m_viewport->drawList().instances[index].worldFromModel.translation().isZero() ? 0 : 1;
    }
    const bool isNew = current.files != m_framing.files || current.framingKey != m_framing.framingKey;
    if ((!isNew && current.offsetInstanceCount == m_framing.offsetInstanceCount) || m_viewport->tools().isActive()) {
        return;
    }
    current.yaw = m_framing.yaw;
    const bool hasUserOrbited = std::abs(m_viewport->camera().yaw - m_framing.yaw) > 1e-3F;
    if (isNew || !hasUserOrbited) {
        m_viewport->resetView();
        if (current.offsetInstanceCount > 0) {
            // Use the front view, because perspective would enlarge the nearer instance in a row.
            const float pitch = m_viewport->camera().pitch;
            m_viewport->setViewSide(ViewSide::Front);
            m_viewport->setCamera({.yaw = m_viewport->camera().yaw, .pitch = pitch});
        }
        current.yaw = m_viewport->camera().yaw;
    }
    m_viewport->frameAll();
    m_framing = std::move(current);
}

}  // namespace rigtailor::ui::shell
