#include "core/base/Paths.h"
#include "core/builtin/RetargetSample.h"
#include "core/formats/gltf/GltfWriter.h"
#include "tests/bench/harness/ProgramTiming.h"
#include "tests/support/TemporaryDirectory.h"
#include "tests/support/Test.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QGuiApplication>
#include <QPixmap>
#include <QScreen>
#include <QThread>

#include <format>

namespace rigtailor::bench {
namespace {

using PixelPredicate = bool (*)(const QColor&);

bool isMagenta(const QColor& color) {
    return color.red() > 3 * color.green() + 60 && color.blue() > 3 * color.green() + 60;
}

bool isPainted(const QColor& color) {
    return color.lightness() > 0;
}

/// Reads only one screen row, so that polling does not slow down the measured program.
bool hasMatchingPixel(PixelPredicate predicate) {
    constexpr int modelRow = 330;
    QScreen* screen = QGuiApplication::primaryScreen();
    const QImage row = screen->grabWindow(0, 0, modelRow, screen->size().width(), 1).toImage();
    for (int x = 0; x < row.width(); ++x) {
        if (predicate(row.pixelColor(x, 0))) {
            return true;
        }
    }
    return false;
}

void waitUntil(const std::function<bool()>& isDone, const char* errorMessage) {
    const QDeadlineTimer deadline(30'000);
    while (!isDone()) {
        if (deadline.hasExpired()) {
            throw std::runtime_error(errorMessage);
        }
        QThread::msleep(5);
    }
}

/// Returns the median seconds from starting the GUI until a screen pixel satisfies `predicate`.
double timeUntilVisible(const QStringList& arguments, PixelPredicate predicate) {
    std::array<double, 7> times{};
    for (double& seconds : times) {
        waitUntil([] { return !hasMatchingPixel(isPainted); }, "The screen is not black. Run this under xvfb-run.");
        QElapsedTimer clock;
        clock.start();
        QProcess process;
        process.start(getProgramPath("rigtailor"), arguments);
        waitUntil([predicate] { return hasMatchingPixel(predicate); }, "The window did not show.");
        seconds = static_cast<double>(clock.elapsed()) / 1000;
        process.kill();
        process.waitForFinished();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

/// Returns copies of the sample mesh in a color that the GUI does not otherwise use.
Model createMagentaModel(size_t minTriangleCount) {
    Model model = builtin::buildSampleTarget();
    const Mesh mesh = model.meshes.front();
    model.meshes.assign(minTriangleCount / mesh.countTriangles() + 1, mesh);
    for (Material& material : model.materials) {
        material = {.name = material.name, .baseColor = {1, 0, 1, 1}};
    }
    return model;
}

void timeStartup() {
    const test::TemporaryDirectory directory;
    const auto getPath = [&](const char* name) { return QString::fromStdString(formatPath(directory.getPath(name))); };
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"}) {
        qputenv(variable, getPath("home").toUtf8());
    }
    const Model model = createMagentaModel(70'000);
    WriteReport report;
    test::unwrap(commitFiles(test::unwrap(gltf::writeGltf(model, directory.getPath("model.glb"), report))));

    printRow("The start page (baseline)", timeUntilVisible({}, isPainted), "s");
    printRow(std::format("A skinned GLB of {} triangles", model.meshes.size() * model.meshes.front().countTriangles()),
             timeUntilVisible({getPath("model.glb")}, isMagenta), "s", "target: 1 s");
    printRow("The same with --software", timeUntilVisible({getPath("model.glb"), "--software"}, isMagenta), "s");
    qputenv("MESA_SHADER_CACHE_DISABLE", "true");
    qputenv("QT_DISABLE_SHADER_DISK_CACHE", "1");
    printRow("The same with OpenGL and no cached shaders", timeUntilVisible({getPath("model.glb")}, isMagenta), "s");
}

}  // namespace
}  // namespace rigtailor::bench

int main(int argc, char** argv) {
    const QGuiApplication application(argc, argv);
    rigtailor::bench::timeStartup();
}
