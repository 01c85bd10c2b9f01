#include "core/builtin/SampleModel.h"
#include "tests/support/Test.h"
#include "ui/render/GlRenderer.h"
#include "ui/viewport/Viewport.h"

#include <QScopeGuard>
#include <QScreen>

// Qt's resource macros must be used in the global namespace.
static void setShadersAvailable(bool areAvailable) {
    if (areAvailable) {
        Q_INIT_RESOURCE(shaders);
    } else {
        Q_CLEANUP_RESOURCE(shaders);
    }
}

namespace rigtailor::test {
namespace {

using namespace viewport;

/// Returns whether a screen grab has the hat's blue-green color at the hat's projected position.
bool isHatRendered(Viewport& viewport) {
    const render::ModelInstance& instance = viewport.drawList().instances[0];
    const BoneIndex hat = instance.model->skeleton.find("Hat").value();
    const Vector3f pointOnHat = instance.modelFromBone[hat].translation() + Vector3f(0.06F, 0.06F, 0);
    const QImage image = viewport.screen()->grabWindow(viewport.window()->winId()).toImage();
    const QColor color = image.pixelColor((*viewport.projectToPixel(pointOnHat) * image.devicePixelRatio()).toPoint());
    return color.green() > color.red() + 40;
}

}  // namespace

class FallbackTest : public QObject {
    Q_OBJECT

    render::DrawList m_list{{{.model = std::make_shared<Model>(builtin::buildSampleModel())}}};

private slots:
    void selectsAvailableRendererAndReportsReason() {
        Viewport viewport;
        viewport.setDrawList(m_list);
        viewport.show();
        QVERIFY(QTest::qWaitForWindowExposed(&viewport, hangTimeoutMs));
        const QString error = render::GlRenderer::probeSupport();
        QCOMPARE(viewport.renderer(), error.isEmpty() ? Renderer::OpenGl : Renderer::Software);
        QCOMPARE(viewport.fallbackReason().isEmpty(), error.isEmpty());
        QVERIFY(viewport.fallbackReason().startsWith(error));
        RT_WAIT_UNTIL(isHatRendered(viewport));
    }

    void switchesRendererAndParentWhileVisible() {
        QWidget otherWindow;
        Viewport viewport(nullptr, Renderer::Software);
        viewport.setDrawList(m_list);
        viewport.show();
        QVERIFY(!viewport.fallbackReason().isEmpty());
        for (const Renderer renderer : {Renderer::OpenGl, Renderer::Software, Renderer::OpenGl}) {
            viewport.setRenderer(renderer);
            QVERIFY(QTest::qWaitForWindowExposed(&viewport, hangTimeoutMs));
            RT_WAIT_UNTIL(isHatRendered(viewport));
        }
        viewport.setParent(&otherWindow);
        viewport.show();
        otherWindow.show();
        QVERIFY(QTest::qWaitForWindowExposed(&otherWindow, hangTimeoutMs));
        RT_WAIT_UNTIL(isHatRendered(viewport));
    }

    void fallsBackToSoftwareOnShaderError() {
        Viewport viewport;
        if (viewport.renderer() != Renderer::OpenGl) {
            QSKIP("OpenGL is unavailable. Run the tests under xvfb-run.");
        }
        setShadersAvailable(false);
        const auto restore = qScopeGuard([] { setShadersAvailable(true); });
        viewport.setDrawList(m_list);
        viewport.show();
        QVERIFY(QTest::qWaitForWindowExposed(&viewport, hangTimeoutMs));
        RT_WAIT_UNTIL_EQUAL(viewport.renderer(), Renderer::Software);
        QVERIFY(viewport.fallbackReason().contains("shader"));
        RT_WAIT_UNTIL(isHatRendered(viewport));
    }
};

RT_TEST_CLASS(FallbackTest);

}  // namespace rigtailor::test

#include "FallbackTest.moc"
