#include "core/animation/Sampling.h"
#include "core/builtin/SampleModel.h"
#include "tests/bench/harness/Timing.h"
#include "ui/viewport/Viewport.h"

#include <QApplication>
#include <QWindow>

#include <format>
#include <print>

namespace rigtailor::bench {
namespace {

constexpr int instanceCount = 3;

render::DrawList createWalkDrawList(const std::shared_ptr<const Model>& model, float seconds) {
    const Clip& walk = model->clips.at(1);
    const Pose pose = animation::samplePose(model->skeleton, walk, std::fmod(seconds, walk.duration));
    render::DrawList list;
    for (int index = 0; index < instanceCount; ++index) {
        list.instances.push_back({.model = model, .modelFromBone = toModelSpace(model->skeleton, pose)});
        list.instances.back().worldFromModel.translate(Vector3f::UnitX() * index);
    }
    return list;
}

/// Times complete frames: posing, drawing meshes and bones, and presenting.
void timeFrames(std::string_view label, viewport::Renderer renderer, render::Multisampling multisampling) {
    const auto model = std::make_shared<const Model>(builtin::buildSampleModel());
    viewport::Viewport viewport(nullptr, renderer);
    if (viewport.renderer() != renderer) {
        std::print("{}: {}\n", label, viewport.fallbackReason().toStdString());
        return;
    }
    viewport.setOptions({.multisampling = multisampling});
    viewport.resize(1000, 700);
    viewport.show();
    while (!viewport.windowHandle()->isExposed()) {
        QApplication::processEvents();
    }
    float seconds = 0;
    const auto drawFrame = [&] {
        viewport.setDrawList(createWalkDrawList(model, seconds += 0.03F));
        QEvent repaint(QEvent::UpdateRequest);
        QApplication::sendEvent(&viewport, &repaint);
    };
    const double frameSeconds = measureSeconds(drawFrame, 1.5);
    const size_t triangles = instanceCount * (model->meshes[0].countTriangles() + model->meshes[1].countTriangles());
    printRow(label, 1 / frameSeconds, "fps", std::format("{} skinned triangles at 1000 x 700", triangles));
}

}  // namespace
}  // namespace rigtailor::bench

/// Requires a display, for example from xvfb-run.
int main(int argc, char** argv) {
    using namespace rigtailor;
    const QApplication application(argc, argv);
    bench::timeFrames("OpenGL", viewport::Renderer::OpenGl, render::Multisampling::Off);
    bench::timeFrames("OpenGL, multisampled", viewport::Renderer::OpenGl, render::Multisampling::On);
    bench::timeFrames("Without OpenGL", viewport::Renderer::Software, render::Multisampling::Off);
}
