#pragma once

#include "core/formats/image/Image.h"
#include "tests/support/Test.h"
#include "ui/render/GlRenderer.h"
#include "ui/render/SoftwareRenderer.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace rigtailor::test {

using namespace render;

inline constexpr QSize imageSize(240, 240);

/// Returns a 2 m square quad, centered on the origin and facing +Z.
inline Model createQuadModel(const Material& material = {}) {
    Model model;
    model.materials = {material};
    model.meshes = {{.name = "card",
                     .positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                     .normals = std::vector<Vector3f>(4, Vector3f::UnitZ()),
                     .uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                     .indices = {0, 1, 2, 0, 2, 3},
                     .parts = {{0, 6, 0}}}};
    return model;
}

inline ModelInstance createInstance(Model model) {
    return {.model = std::make_shared<Model>(std::move(model))};
}

inline VertexValues makeValues(std::vector<Vector3f> vectors) {
    return std::make_shared<const std::vector<Vector3f>>(std::move(vectors));
}

inline VertexValues makeQuadPositions(float x, float y) {
    return makeValues({{x, y, 0}, {x + 1, y, 0}, {x + 1, y + 1, 0}, {x, y + 1, 0}});
}

/// The top quadrants are red and green; the bottom ones are blue and white with zero alpha.
inline Texture createQuadrantTexture() {
    image::Image image{16, 16};
    const std::array<std::array<std::uint8_t, 4>, 4> colors{
        {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 0}}};
    for (int texel = 0; texel < 256; ++texel) {
        image.rgba.append_range(colors[texel / 128 * 2 + texel % 16 / 8]);
    }
    return {"colors", image::encodePng(image)};
}

/// Returns the channels above 60 at (`x`, `y`), such as "r" or "gb", or "" for black.
inline QString getLitChannels(const QImage& image, int x, int y) {
    const QColor color = image.pixelColor(x, y);
    return QString(color.red() > 60 ? "r" : "") + (color.green() > 60 ? "g" : "") + (color.blue() > 60 ? "b" : "");
}

inline int countDifferingPixels(const QImage& a, const QImage& b) {
    int count = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            count += std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y))) > 20 ? 1 : 0;
        }
    }
    return count;
}

/// Runs each test with both renderers on a black background. The camera looks along -Z and spans 4 m at 60 px/m.
class RendererFixture : public QObject {
    Q_OBJECT

protected:
    QOpenGLContext m_context;
    QOffscreenSurface m_surface;
    std::unique_ptr<GlRenderer> m_gl;
    SoftwareRenderer m_software;
    Camera m_camera;
    ViewOptions m_options;

    QImage renderInSoftware(std::vector<ModelInstance> instances) {
        Scene scene;
        scene.setDrawList({std::move(instances)});
        return m_software.draw(scene, View(m_camera, imageSize, scene.bounds()), m_options, 1);
    }

    QImage draw(std::vector<ModelInstance> instances) {
        if (!m_gl) {
            return renderInSoftware(std::move(instances));
        }
        Scene scene;
        scene.setDrawList({std::move(instances)});
        const QOpenGLFramebufferObject target(imageSize, QOpenGLFramebufferObject::CombinedDepthStencil);
        m_gl->draw(scene, View(m_camera, imageSize, scene.bounds()), m_options, target.handle(), imageSize);
        return target.toImage();
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("usesOpenGl");
        QTest::newRow("software") << false;
        QTest::newRow("opengl") << true;
    }

    void init() {
        m_camera = {.target = Vector3f::Zero(), .distance = 8};
        m_software = SoftwareRenderer();
        m_options = {.showsFloor = false};
        m_options.colors.skyTop = m_options.colors.skyBottom = Qt::black;
        QFETCH_GLOBAL(bool, usesOpenGl);
        if (!usesOpenGl) {
            return;
        }
        m_context.setFormat(GlRenderer::getSurfaceFormat());
        m_surface.setFormat(GlRenderer::getSurfaceFormat());
        m_surface.create();
        if (!m_context.create() || !m_context.makeCurrent(&m_surface) || m_context.format().majorVersion() < 3) {
            QSKIP("OpenGL is unavailable. Run the tests under xvfb-run.");
        }
        m_gl = std::make_unique<GlRenderer>();
    }

    void cleanup() {
        if (const std::unique_ptr<GlRenderer> gl = std::move(m_gl)) {
            QCOMPARE(gl->errorString(), QString());
        }
    }
};

}  // namespace rigtailor::test
