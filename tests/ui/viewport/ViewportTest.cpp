#include "ui/viewport/Viewport.h"

#include "core/builtin/SampleModel.h"
#include "tests/support/Test.h"

#include <QBoxLayout>
#include <QSignalSpy>
#include <QWheelEvent>

namespace rigtailor::test {

using namespace render;
using namespace viewport;

/// Runs each test with both renderers, on the sample model in a separate window.
class ViewportTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const Model> m_model = std::make_shared<Model>(builtin::buildSampleModel());
    std::unique_ptr<QWidget> m_window;
    Viewport* m_viewport = nullptr;

    BoneIndex findBone(const std::string& name) const {
        return m_model->skeleton.find("ValveBiped.Bip01_" + name).value();
    }

    Vector3f getJoint(const std::string& name, size_t index = 0) const {
        const ModelInstance& instance = m_viewport->drawList().instances[index];
        return instance.worldFromModel * instance.modelFromBone[findBone(name)].translation();
    }

    QPoint projectPoint(const Vector3f& point) const { return m_viewport->projectToPixel(point).value().toPoint(); }

    QColor grabPixelColor(const QPoint& position) const {
        const QImage image = m_window->grab().toImage();
        return image.pixelColor(m_viewport->mapTo(m_window.get(), position) * image.devicePixelRatio());
    }

    /// Sends the event through the window handle, like a native mouse event.
    void sendMouseEvent(QTest::MouseAction action, Qt::MouseButton button, const QPoint& point,
                        Qt::KeyboardModifiers modifiers = {}) {
        QTest::mouseEvent(action, m_window->windowHandle(), button, modifiers, m_viewport->mapToParent(point));
    }

    void dragMouse(Qt::MouseButton button, Qt::KeyboardModifiers modifiers, const QPoint& movement) {
        const QPoint start(60, 200);
        sendMouseEvent(QTest::MousePress, button, start, modifiers);
        sendMouseEvent(QTest::MouseMove, Qt::NoButton, start + movement / 2);
        sendMouseEvent(QTest::MouseMove, Qt::NoButton, start + movement);
        sendMouseEvent(QTest::MouseRelease, button, start + movement, modifiers);
    }

    QVariantList click(const QPoint& position) {
        const QSignalSpy picks(m_viewport, &Viewport::bonePicked);
        sendMouseEvent(QTest::MouseClick, Qt::LeftButton, position);
        return picks.value(0);
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("usesOpenGl");
        QTest::newRow("software") << false;
        QTest::newRow("opengl") << true;
    }

    void init() {
        QFETCH_GLOBAL(bool, usesOpenGl);
        m_window = std::make_unique<QWidget>();
        m_viewport = new Viewport(m_window.get(), usesOpenGl ? Renderer::OpenGl : Renderer::Software);
        if (usesOpenGl && m_viewport->renderer() != Renderer::OpenGl) {
            QSKIP("OpenGL is unavailable. Run the tests under xvfb-run.");
        }
        (new QVBoxLayout(m_window.get()))->addWidget(m_viewport);
        m_viewport->setDrawList({{{.model = m_model}}});
        m_window->resize(520, 480);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowExposed(m_window.get(), hangTimeoutMs));
    }

    void cleanup() { m_window.reset(); }

    void framesIndependentlyOfScaleAndFacing() {
        const QPoint head = projectPoint(getJoint("Head1"));
        const QPoint hand = projectPoint(getJoint("L_Hand"));
        QCOMPARE_GT(hand.x(), head.x());
        QCOMPARE_GT(projectPoint(getJoint("L_Toe0")).y() - head.y(), m_viewport->height() / 2);
        QVERIFY(m_viewport->rect().contains(projectPoint(getJoint("L_Toe0"))));
        const QPoint chest = projectPoint(getJoint("Spine2") + Vector3f(0.08F, 0, 0.1F));
        const QColor meshColor = grabPixelColor(chest);
        QCOMPARE_GT(meshColor.red(), meshColor.blue() + 10);

        for (const float scale : {0.01F, 100.0F}) {
            ModelInstance instance{.model = m_model};
            instance.worldFromModel.scale(Vector3f(-scale, scale, -scale));
            m_viewport->setDrawList({});
            m_viewport->setFacing({0, 0, -1});
            m_viewport->setDrawList({{instance}});
            QCOMPARE_LE((projectPoint(getJoint("Head1")) - head).manhattanLength(), 2);
            QCOMPARE_LE((projectPoint(getJoint("L_Hand")) - hand).manhattanLength(), 2);
            RT_COMPARE_NEAR(grabPixelColor(chest).red(), meshColor.red(), 5);
        }
    }

    void dragsGizmoAtRenderedPosition() {
        const Vector3f center(0.5F, 0.3F, 0);
        const Affine3f transform = Affine3f(Eigen::Translation3f(center));
        const Handle handle{.id = "goal", .worldFromHandle = transform, .color = Qt::magenta, .gizmo = Gizmo::Move};
        m_viewport->setDrawList({.instances = {{.model = m_model}}, .handles = {handle}});
        const ViewColors colors = m_viewport->options().colors;
        QCOMPARE(grabPixelColor(projectPoint(center)), QColor(Qt::magenta));
        const Vector3f arrow = center + Vector3f(0, 66 * m_viewport->view().computeMetersPerPixel(center), 0);
        QCOMPARE(grabPixelColor(projectPoint(arrow)), colors.axes[1]);
        sendMouseEvent(QTest::MouseMove, Qt::NoButton, projectPoint(arrow));
        QCOMPARE(grabPixelColor(projectPoint(arrow)), colors.selectedBone);

        HandleDrag dropped;
        connect(&m_viewport->tools(), &ViewTools::handleDropped, this, [&](const HandleDrag& drag) { dropped = drag; });
        const float yaw = m_viewport->camera().yaw;
        const QPoint end = projectPoint(arrow + Vector3f(0, 0.4F, 0)) + QPoint(15, 0);
        sendMouseEvent(QTest::MousePress, Qt::LeftButton, projectPoint(arrow));
        sendMouseEvent(QTest::MouseMove, Qt::NoButton, end);
        sendMouseEvent(QTest::MouseRelease, Qt::LeftButton, end);
        QCOMPARE_LT((dropped.translationInWorld - Vector3f(0, 0.4F, 0)).norm(), 0.01F);
        QCOMPARE(m_viewport->camera().yaw, yaw);
    }

    void orbitsWithEachMouseBinding() {
        const QSignalSpy picks(m_viewport, &Viewport::bonePicked);
        for (const auto& [button, modifier] : {std::pair(Qt::LeftButton, Qt::NoModifier),
                                               {Qt::LeftButton, Qt::AltModifier},
                                               {Qt::MiddleButton, Qt::NoModifier}}) {
            const Camera before = m_viewport->camera();
            const Vector3f nearSide = before.target + 0.3F * before.worldFromView().col(2);
            const QPoint start = projectPoint(nearSide);
            dragMouse(button, modifier, {50, 30});
            QVERIFY(projectPoint(nearSide).x() > start.x() + 5 && projectPoint(nearSide).y() > start.y() + 5);
            QCOMPARE_EQ(m_viewport->camera().target, before.target);
        }
        QCOMPARE(picks.size(), 0);
    }

    void pansWithEachMouseBinding() {
        using MouseBinding = std::pair<Qt::MouseButton, Qt::KeyboardModifiers>;
        for (const auto& [button, modifiers] :
             {MouseBinding(Qt::LeftButton, Qt::ShiftModifier),
              MouseBinding(Qt::LeftButton, Qt::ShiftModifier | Qt::AltModifier),
              MouseBinding(Qt::MiddleButton, Qt::ShiftModifier), MouseBinding(Qt::MiddleButton, Qt::AltModifier)}) {
            const Vector3f target = m_viewport->camera().target;
            const QPoint start = projectPoint(target);
            dragMouse(button, modifiers, {40, -20});
            QCOMPARE_LE((projectPoint(target) - start - QPoint(40, -20)).manhattanLength(), 2);
        }
    }

    void zoomsByRightDragAndWheel() {
        const float first = m_viewport->camera().distance;
        dragMouse(Qt::RightButton, {}, {0, 60});
        const Camera far = m_viewport->camera();
        QCOMPARE_GT(far.distance, 1.1F * first);

        const Vector3f aimedAt = far.target + 0.5F * far.worldFromView().col(1);
        const QPoint position = projectPoint(aimedAt);
        QWheelEvent wheel(position, m_viewport->mapToGlobal(position), {}, {0, 360}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(m_viewport, &wheel);
        QCOMPARE_LT(m_viewport->camera().distance, 0.8F * far.distance);
        QCOMPARE_LE((projectPoint(aimedAt) - position).manhattanLength(), 2);
    }

    void keepsCameraOnPoseChangeAndResize() {
        dragMouse(Qt::RightButton, {}, {0, 60});
        const float distance = m_viewport->camera().distance;
        m_viewport->setDrawList({{{.model = std::make_shared<Model>(*m_model)}}});
        m_viewport->resize(220, 400);
        QCOMPARE(m_viewport->camera().distance, distance);
    }

    void orientsPresetViewsByModelFacing() {
        m_viewport->setFacing({1, 0, 0});
        for (const auto& [side, viewer] : {std::pair(ViewSide::Front, Vector3f(1, 0, 0)),
                                           {ViewSide::Left, Vector3f(0, 0, -1)},
                                           {ViewSide::Top, Vector3f(0, 1, 0)}}) {
            m_viewport->setViewSide(side);
            QVERIFY(m_viewport->camera().worldFromView().col(2).isApprox(viewer, 1e-4F));
        }
        QCOMPARE_NE(projectPoint({0.5F, 0, 0}), projectPoint({0.5F, 1, 0}));
        m_viewport->toggleOrthographic();
        QCOMPARE_LE((projectPoint({0.5F, 0, 0}) - projectPoint({0.5F, 1, 0})).manhattanLength(), 1);
    }

    void includesRestBoundsWhenFraming() {
        ModelInstance crouched = m_viewport->drawList().instances.at(0);
        for (Affine3f& bone : crouched.modelFromBone) {
            bone.prescale(Vector3f(1, 0.6F, 1));
        }
        m_viewport->setDrawList({{crouched}});
        m_viewport->frameAll();
        QVERIFY(m_viewport->rect().contains(projectPoint(getJoint("Head1"))));
    }

    void framesSelectionOrScene() {
        const float fullDistance = m_viewport->camera().distance;
        m_viewport->setDrawList({{{.model = m_model, .selectedBone = findBone("L_Hand")}}});
        m_viewport->frameSelection();
        QCOMPARE_LT(m_viewport->camera().distance, fullDistance / 3);
        QCOMPARE_LT((m_viewport->camera().target - getJoint("L_Hand")).norm(), 0.15F);
        m_viewport->setDrawList({{{.model = m_model}}});
        m_viewport->frameSelection();
        QCOMPARE(m_viewport->camera().distance, fullDistance);
    }

    void picksBoneUnderPointer() {
        ModelInstance marked{.model = m_model, .boneStyles = std::vector<BoneStyle>(m_model->skeleton.bones.size())};
        marked.boneStyles[findBone("R_Forearm")].color = Qt::magenta;
        marked.worldFromModel.translate(Vector3f(0.4F, 0, 0));
        m_viewport->setOptions({.showsMesh = false});
        m_viewport->setDrawList({{{.model = m_model, .style = InstanceStyle::Ghost}, marked}});

        const QPoint onForearm = projectPoint(0.7F * getJoint("R_Forearm", 1) + 0.3F * getJoint("R_Hand", 1));
        const QColor renderedColor = grabPixelColor(onForearm);
        QCOMPARE_GT(renderedColor.red(), renderedColor.green() + 40);
        QCOMPARE(click(onForearm), (QVariantList{1, findBone("R_Forearm")}));
        QCOMPARE(click(projectPoint(getJoint("L_Calf", 1))), (QVariantList{1, findBone("L_Calf")}));
        QCOMPARE(click(projectPoint(getJoint("R_Hand", 0))), (QVariantList{-1, noBone}));
    }

    void picksDominantBoneOnMesh() {
        m_viewport->setOptions({.showsBones = false});
        const QPoint onCalf = projectPoint((getJoint("L_Calf") + getJoint("L_Foot")) / 2);
        const QColor renderedColor = grabPixelColor(onCalf);
        QCOMPARE_GT(renderedColor.red(), renderedColor.blue() + 10);
        QCOMPARE(click(onCalf), (QVariantList{0, findBone("L_Calf")}));
        QCOMPARE(click(onCalf + QPoint(40, 0)), (QVariantList{-1, noBone}));

        m_viewport->setViewSide(ViewSide::Left);
        QCOMPARE(click(projectPoint((getJoint("R_Calf") + getJoint("R_Foot")) / 2)),
                 (QVariantList{0, findBone("L_Calf")}));
    }

    void labelsHoveredBoneWithoutSignaling() {
        const QPoint onThigh = projectPoint((getJoint("L_Thigh") + getJoint("L_Calf")) / 2);
        sendMouseEvent(QTest::MouseMove, Qt::NoButton, {20, 100});
        const QSignalSpy picks(m_viewport, &Viewport::bonePicked);
        const QRect labelArea(onThigh + QPoint(30, -5), QSize(60, 10));
        const QImage withoutLabel = m_viewport->grab(labelArea).toImage();

        sendMouseEvent(QTest::MouseMove, Qt::NoButton, onThigh);
        sendMouseEvent(QTest::MouseMove, Qt::NoButton, onThigh + QPoint(0, 2));
        QCOMPARE_NE(m_viewport->grab(labelArea).toImage(), withoutLabel);
        sendMouseEvent(QTest::MouseMove, Qt::NoButton, {20, 100});
        QCOMPARE(m_viewport->grab(labelArea).toImage(), withoutLabel);
        m_viewport->setDrawList({{{.model = m_model, .selectedBone = findBone("Head1")}}});
        QCOMPARE(picks.size(), 0);
    }

    void colorsBonesBySide() {
        m_viewport->setOptions({.showsMesh = false});
        const QColor left = grabPixelColor(projectPoint(0.8F * getJoint("L_Thigh") + 0.2F * getJoint("L_Calf")));
        const QColor right = grabPixelColor(projectPoint(0.8F * getJoint("R_Thigh") + 0.2F * getJoint("R_Calf")));
        QCOMPARE_GT(left.blue(), left.red() + 40);
        QCOMPARE_GT(right.red(), right.blue() + 40);
    }

    void drawsLinesMarkersAndBadges() {
        m_viewport->setDrawList({.instances = {{.model = m_model}},
                                 .lines = {{{{0.4F, 1.5F, 0}, {0.7F, 1.5F, 0}}, Qt::red, 5}},
                                 .markers = {{getJoint("Head1"), Qt::green}},
                                 .labels = {{getJoint("Pelvis"), " ", Qt::blue, LabelStyle::Badge}}});
        QCOMPARE(grabPixelColor(projectPoint({0.5F, 1.5F, 0})), QColor(Qt::red));
        QCOMPARE(grabPixelColor(projectPoint(getJoint("Head1"))), QColor(Qt::green));
        QCOMPARE(grabPixelColor(projectPoint(getJoint("Pelvis"))), QColor(Qt::blue));
    }
};

RT_TEST_CLASS(ViewportTest);

}  // namespace rigtailor::test

#include "ViewportTest.moc"
