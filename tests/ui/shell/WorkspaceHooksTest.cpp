#include "core/builtin/SampleModel.h"
#include "tests/ui/driver/WindowDriver.h"
#include "ui/widgets/EmptyState.h"

#include <QtMath>

namespace rigtailor::test {
namespace {

using namespace ui::workspaces;
using namespace render;

/// A fake workspace that returns the data set by a test and records the callbacks that it receives.
class RecordingWorkspace : public Workspace {
public:
    RecordingWorkspace(ui::EditorContext& context, const QString& id) : Workspace(context, {id, id, id}) {
        ui::widgets::createColumn(this)->addWidget(
            ui::widgets::createEmptyState(context, ui::widgets::IconId::Bone, id, id));
    }

    Suitability getSuitability(const Model& /*model*/) const override { return Suitability::Fallback; }
    ViewportContent buildContent() const override { return {.drawList = list}; }
    ui::TimelineSource getTimelineSource() const override { return source; }
    ui::TimelineAnnotations getTimelineAnnotations() const override { return annotations; }
    void handleAnnotationClick(const QString& id) override { recordedEvents << "annotation " + id; }
    void pickBone(AssetId /*model*/, BoneIndex /*bone*/) override { recordedEvents << "pick"; }
    void selectHandle(const QString& id) override { recordedEvents << "click " + id; }
    void previewDrag(const HandleDrag& drag) override {
        list.handles[0].worldFromHandle = drag.worldFromHandle;
        emit redrawRequested();
    }
    void commitDrag(const HandleDrag& drag) override {
        recordedEvents << "drop";
        lastDrag = drag;
    }
    void cancelDrag(const QString& /*id*/) override { recordedEvents << "cancel"; }
    void beginStroke() override { recordedEvents << "begin"; }
    void addDab(const BrushDab& dab) override { dabs.push_back(dab); }
    void finishStroke() override { recordedEvents << "finish"; }
    void cancelStroke() override { recordedEvents << "cancel stroke"; }
    bool openCustomSample() override {
        recordedEvents << "sample";
        return true;
    }

    DrawList list;
    ui::TimelineSource source;
    ui::TimelineAnnotations annotations;
    QStringList recordedEvents;
    HandleDrag lastDrag;
    std::vector<BrushDab> dabs;
};

struct RecordingWindow : WindowDriver {
    RecordingWindow()
        : WindowDriver([](ui::EditorContext& editorContext) {
              return std::vector<Workspace*>{new RecordingWorkspace(editorContext, "other"),
                                             new RecordingWorkspace(editorContext, "custom")};
          }) {
        click("customTab");
    }

    RecordingWorkspace& workspace() const {
        return *static_cast<RecordingWorkspace*>(window.findChild<Workspace*>("custom"));
    }
    QString takeRecordedEvents() const { return std::exchange(workspace().recordedEvents, {}).join(", "); }

    void setDrawList(DrawList list) {
        workspace().list = std::move(list);
        emit workspace().changed();
        waitUntilIdle();
    }

    void showHandle(Gizmo gizmo, const Camera& camera = {.yaw = 0.6F, .pitch = 0.5F}) {
        const Affine3f transform = Eigen::Translation3f(0.3F, 1, 0.2F) * Eigen::AngleAxisf(0.2F, Vector3f::UnitZ());
        setDrawList({.handles = {{.id = "goal", .worldFromHandle = transform, .label = "Goal", .gizmo = gizmo}}});
        viewport().setCamera(camera);
    }
};

/// Returns a 1 m square quad at depth `z`, facing +Z.
ModelInstance createQuadInstance(float z) {
    Model model;
    model.meshes = {{.positions = {{0, 0, z}, {1, 0, z}, {1, 1, z}, {0, 1, z}},
                     .normals = std::vector<Vector3f>(4, Vector3f::UnitZ()),
                     .indices = {0, 1, 2, 0, 2, 3},
                     .parts = {{0, 3}, {3, 3}}}};
    return {.model = std::make_shared<Model>(std::move(model))};
}

}  // namespace

class WorkspaceHooksTest : public QObject {
    Q_OBJECT

private slots:
    void init() { clearUserData(); }

    void dragsHandleWithoutMovingCamera() {
        RecordingWindow driver;
        driver.showHandle(Gizmo::None);
        const Camera camera = driver.viewport().camera();
        driver.clickHandle("goal");
        QCOMPARE(driver.takeRecordedEvents(), "click goal");
        const Vector3f translation = camera.worldFromView() * Vector3f(0.4F, -0.2F, 0);
        driver.dragHandle("goal", translation);
        QCOMPARE(driver.takeRecordedEvents(), "click goal, drop");
        QVERIFY(driver.workspace().lastDrag.translationInWorld.isApprox(translation, 1e-3F));
        QVERIFY(driver.viewport().drawList().handles[0].worldFromHandle.translation().isApprox(
            Vector3f(0.3F, 1, 0.2F) + translation, 1e-3F));
        QCOMPARE(driver.viewport().camera().yaw, camera.yaw);
    }

    void cancelsDragOnEscapeRemovalOrTabChange() {
        RecordingWindow driver;
        driver.showHandle(Gizmo::None);
        driver.dragHandle("goal", {0.2F, 0, 0}, DragEnd::Escape);
        QCOMPARE(driver.takeRecordedEvents(), "click goal, cancel");
        driver.dragHandle("goal", {-0.2F, 0, 0}, DragEnd::Hold);
        driver.setDrawList({});
        driver.endDrag(DragEnd::Release);
        QCOMPARE(driver.takeRecordedEvents(), "click goal, cancel");
        driver.showHandle(Gizmo::None);
        driver.dragHandle("goal", {0.2F, 0, 0}, DragEnd::Hold);
        driver.window.showWorkspace("other");
        driver.endDrag(DragEnd::Release);
        QCOMPARE(driver.takeRecordedEvents(), "click goal, cancel");
    }

    void dragsGizmosInLocalAxes() {
        RecordingWindow driver;
        const HandleDrag& drag = driver.workspace().lastDrag;
        for (int iteration = 0; iteration < 6; ++iteration) {
            const int axis = iteration % 3;
            const Camera camera{.yaw = 0.6F, .pitch = 0.5F, .isOrthographic = iteration >= 3};
            driver.showHandle(Gizmo::Move, camera);
            const Affine3f start = driver.workspace().list.handles[0].worldFromHandle;
            driver.dragGizmo("goal", axis, -0.3F);
            QVERIFY(drag.worldFromHandle.isApprox(start * Eigen::Translation3f(-0.3F * Vector3f::Unit(axis)), 1e-3F));
            driver.showHandle(Gizmo::Rotate, camera);
            driver.dragGizmo("goal", axis, 250);
            RT_COMPARE_NEAR(qRadiansToDegrees(drag.angleInRadians), 250, 0.5);
            QVERIFY(drag.worldFromHandle.isApprox(start * Eigen::AngleAxisf(drag.angleInRadians, Vector3f::Unit(axis)),
                                                  1e-3F));
            driver.showHandle(Gizmo::Scale, camera);
            driver.dragGizmo("goal", axis, 1.5F);
            QVERIFY(drag.scaleInHandle.isApprox(Vector3f::Ones() + 0.5F * Vector3f::Unit(axis), 1e-3F));
            driver.dragGizmo("goal", axis, -2);
            QCOMPARE_GT(drag.scaleInHandle.minCoeff(), 0);
        }
    }

    void rotatesEdgeOnRingByLinearDrag() {
        RecordingWindow driver;
        driver.showHandle(Gizmo::Rotate, {.isOrthographic = true});
        driver.dragGizmo("goal", 1, 40);
        const Vector3f nearSide = driver.workspace().lastDrag.rotationInWorld * Vector3f::UnitZ();
        RT_COMPARE_NEAR(qRadiansToDegrees(std::acos(nearSide.z())), 40, 0.5);
        QCOMPARE_GT(nearSide.x(), 0);
    }

    void interpolatesDabsOnPosedSurface() {
        RecordingWindow driver;
        ModelInstance front = createQuadInstance(0);
        front.worldFromModel.translate(Vector3f(0, 0, 0.5F));
        driver.setDrawList({.instances = {createQuadInstance(0), front}, .brush = Brush{.radiusInMeters = 0.2F}});
        const float yaw = driver.viewport().camera().yaw;
        driver.paintStroke({{0.1F, 0.9F, 0.5F}, {0.9F, 0.1F, 0.5F}}, DragEnd::Release, Qt::ShiftModifier);
        QCOMPARE(driver.takeRecordedEvents(), "begin, finish");
        const std::vector<BrushDab> dabs = driver.workspace().dabs;
        QVERIFY(dabs.front().pointInWorld.isApprox(Vector3f(0.1F, 0.9F, 0.5F), 1e-3F));
        QCOMPARE(dabs.front().triangle, 1U);
        QCOMPARE(dabs.back().triangle, 0U);
        QCOMPARE(dabs.back().instance, 1);
        QCOMPARE(dabs.back().modifiers, Qt::ShiftModifier);
        QCOMPARE(dabs.back().vertices.size(), 1U);
        QCOMPARE(dabs.back().vertices[0].vertex, 1U);
        RT_COMPARE_NEAR(dabs.back().vertices[0].falloff, 1 - std::sqrt(0.5), 0.01);
        for (size_t dab = 1; dab < dabs.size(); ++dab) {
            QCOMPARE_LT((dabs[dab].pointInWorld - dabs[dab - 1].pointInWorld).norm(), 0.2F);
        }
        driver.paintStroke({{0.5F, 0.5F, 0.5F}}, DragEnd::Escape);
        QCOMPARE(driver.takeRecordedEvents(), "begin, cancel stroke");
        QCOMPARE(driver.viewport().camera().yaw, yaw);

        driver.workspace().list.brush->targets = {{0, 0}};
        driver.setDrawList(driver.workspace().list);
        driver.paintStroke({{0.5F, 0.5F, 0.5F}, {0.9F, 0.5F, 0.5F}});
        QCOMPARE(driver.takeRecordedEvents(), "");
        QCOMPARE_NE(driver.viewport().camera().yaw, yaw);
    }

    void reportsViewpointAndPointerRay() {
        RecordingWindow driver;
        driver.viewport().setCamera({.target = {0, 1, 0}, .distance = 3, .yaw = qDegreesToRadians(90.0F)});
        const Vector3f point(0, 1.3F, 0.4F);
        QTest::mouseMove(driver.window.windowHandle(),
                         driver.viewport().mapTo(&driver.window, driver.viewport().projectToPixel(point)->toPoint()));
        driver.waitUntilIdle();
        const Viewpoint viewpoint = driver.workspace().viewpoint();
        QVERIFY(viewpoint.eyeInWorld.isApprox(Vector3f(3, 1, 0), 1e-4F));
        QVERIFY(viewpoint.directionInWorld.isApprox(Vector3f(-1, 0, 0), 1e-4F));
        QVERIFY(viewpoint.pointerInWorld);
        QVERIFY(viewpoint.pointerInWorld->direction.isApprox((point - viewpoint.eyeInWorld).normalized(), 3e-3F));
    }

    void playsWorkspaceClipsWithoutModel() {
        RecordingWindow driver;
        const ui::Playback& playback = driver.context.playback;
        QVERIFY(!driver.isVisible("timeline"));
        driver.workspace().source = {.clips = {{"idle", 61}, {"walk", 11, 10}, {"torn", 0}}, .defaultClipIndex = 1};
        driver.workspace().annotations = {
            .markers = {{"key", 0.3F, "Key"}},
            .spans = {{0.1F, 0.6F, "Reload"}},
            .curves = {{.values = {0, 1, NAN, 2, 5, 1}, .peaks = {{"worst", 4}, {"gap", 2}}}}};
        driver.setDrawList({});
        driver.pressKeys(Qt::Key_Left);
        QCOMPARE(driver.getLabelText("frameCounter"), "1.00 s     Frame 10 / 10");
        driver.clickTimelineAnnotation("key");
        QCOMPARE(playback.frame(), 3);
        driver.clickTimelineAnnotation("worst");
        QCOMPARE(playback.frame(), 8);
        QCOMPARE(driver.takeRecordedEvents(), "annotation key, annotation worst");

        driver.selectItem("clips", "idle");
        driver.context.playback.selectSourceClip(2);
        QCOMPARE(playback.frameCount(), 61);
        driver.pressKeys(Qt::Key_Space);
        QVERIFY(playback.isPlaying());
        const float startSeconds = playback.getSeconds();
        RT_WAIT_UNTIL(playback.getSeconds() != startSeconds);
        driver.click("otherTab");
        QVERIFY(!playback.isPlaying() && !driver.isVisible("timeline"));
        driver.workspace().source = {.clips = {{"run", 5}, {"walk", 11}, {"idle", 61}}, .startsPlaying = true};
        driver.click("customTab");
        QCOMPARE(playback.getSourceClipIndex(), 2);
        QVERIFY(playback.isPlaying());
    }

    void playsRestPoseWithoutClip() {
        const TemporaryDirectory directory;
        RecordingWindow driver;
        driver.workspace().source = {.secondsWithoutClip = 2};
        driver.dropFiles({writeAsGltf(directory, "sample.glb", builtin::buildSampleModel())});
        driver.pressKeys(Qt::Key_Right);
        QVERIFY(driver.getLabelText("frameCounter").endsWith("1 / 60"));
        QVERIFY(driver.context.playback.selectedClip() == nullptr);
    }

    void opensWorkspaceSample() {
        RecordingWindow driver;
        driver.click("emptySample");
        driver.click("otherTab");
        driver.window.openSample("custom");
        driver.waitUntilIdle();
        QCOMPARE(driver.takeRecordedEvents(), "sample, sample");
        QCOMPARE(driver.window.workspaceId(), "custom");
        QVERIFY(driver.context.document.project().models.empty());
    }

    void fitsSevenTabsOnSmallScreen() {
        const WindowDriver driver([](ui::EditorContext& context) {
            std::vector<Workspace*> workspaces;
            for (const char* id :
                 {"Proportions", "Bone Mapping", "Retarget", "IK Preview", "Garment", "Spline", "Rig"}) {
                workspaces.push_back(new RecordingWorkspace(context, id));
            }
            return workspaces;
        });
        QCOMPARE_LE(driver.find("topBar").sizeHint().width(), 1366);
    }
};

RT_TEST_CLASS(WorkspaceHooksTest);

}  // namespace rigtailor::test

#include "WorkspaceHooksTest.moc"
