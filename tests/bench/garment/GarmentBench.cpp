#include "core/garment/GarmentFit.h"
#include "core/garment/Inpainting.h"
#include "core/garment/JointRefit.h"
#include "tests/bench/harness/Timing.h"
#include "tests/core/garment/Tubes.h"

#include <chrono>
#include <print>

namespace rigtailor::bench {
namespace {

using namespace garment;

/// Tests every triangle for a sample of the `garment` vertices, and returns the extrapolated time in seconds.
double timeBruteForce(const MergedSurface& body, std::span<const Vector3f> garment) {
    constexpr size_t sampleCount = 50;
    const auto bindSample = [&] {
        for (size_t sample = 0; sample < sampleCount; ++sample) {
            const Vector3f& point = garment[sample * garment.size() / sampleCount];
            NearestPoint best;
            for (const auto& [a, b, c] : body.triangles) {
                const auto found =
                    findNearestOnTriangle(point, body.positions[a], body.positions[b], body.positions[c]);
                best = found.squaredDistance < best.squaredDistance ? found : best;
            }
            doNotOptimize(best);
        }
    };
    return measureSeconds(bindSample, 0.1) * static_cast<double>(garment.size()) / sampleCount;
}

/// Creates a garment that is half folded cloth, 3 to 25 mm from the skin, and half ten rigid bands.
Model createFoldedGarment(int rings, int sides) {
    Model garment{.meshes = {test::createTube({"cloth", 0.114F, 0, 1, rings / 2 - 1, sides - 1})}};
    Mesh& cloth = garment.meshes[0];
    for (size_t vertex = 0; vertex < cloth.positions.size(); ++vertex) {
        Vector3f& normal = cloth.normals[vertex];
        const float phase = 12 * std::atan2(normal.x(), normal.z());
        cloth.positions[vertex] += 0.011F * std::sin(phase) * normal;
        normal = (normal - 1.16F * std::cos(phase) * Vector3f::UnitY().cross(normal)).normalized();
    }
    for (int band = 0; band < 10; ++band) {
        const float bottom = 1 + 0.1F * static_cast<float>(band);
        garment.meshes.push_back(
            test::createTube({"band_rigid", 0.11F, bottom, bottom + 0.09F, rings / 20 - 1, sides - 1}));
    }
    return garment;
}

void timeFitting(const Model& leg, Model garment, bool isTypicalSize) {
    Diagnostics diagnostics;
    const auto body = std::make_shared<const BodyMesh>(*prepareBody(leg, {}, {}, diagnostics));
    const std::array files{GarmentFile{"garment", std::make_shared<const Model>(std::move(garment))}};
    const GarmentBinding binding = *bindGarments(body, files, diagnostics);
    const Rigidity rigidity = computeRigidity(binding, {}, diagnostics);
    std::print("{} garment vertices on {} triangles\n", binding.surface.positions.size(),
               body->surface.triangles.size());

    const double bindSeconds = measureSeconds([&] { doNotOptimize(bindGarments(body, files, diagnostics)); });
    const double bruteForce = timeBruteForce(body->surface, binding.surface.positions);
    printRow("Bind: weld, index, anchors, weights", 1000 * bindSeconds, "ms", isTypicalSize ? "target 150" : "");
    printRow("Bind by brute force", 1000 * bruteForce, "ms",
             std::format("{:.0f} times as long; scaled up from 50 vertices", bruteForce / bindSeconds));
    const auto runRefit = [&] {
        doNotOptimize(computeGarmentFit(binding, rigidity, applyShapes(*body, {{"wide", 0.5F}}), false));
    };
    printRow("Refit: shape, positions, normals", 1e3 * measureSeconds(runRefit), "ms", isTypicalSize ? "target 4" : "");
    const Rigidity cloth = createZeroRigidity(binding);
    const auto runSliderStep = [&] {
        const std::vector<Vector3f> shaped = applyShapes(*body, {{"wide", 0.5F}});
        std::vector<Vector3f> normals;
        body->surface.rotateNormals(shaped, normals);
        doNotOptimize(refitBindPose(*body, shaped));
        doNotOptimize(computeGarmentFit(binding, rigidity, shaped, false));
        doNotOptimize(computeGarmentFit(binding, cloth, shaped, false));
    };
    printRow("Slider step: body, joints, both variants", 1e3 * measureSeconds(runSliderStep), "ms",
             "excluding rendering");
    const auto start = std::chrono::steady_clock::now();
    doNotOptimize(inpaintWeights(binding, {}, diagnostics));
    printRow("Inpaint, once",
             std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count(), "ms");
}

}  // namespace
}  // namespace rigtailor::bench

int main() {
    using namespace rigtailor;
    bench::timeFitting(test::createTubeLeg(180, 75), bench::createFoldedGarment(400, 125), true);
    bench::timeFitting(test::createTubeLeg(540, 250), bench::createFoldedGarment(1000, 500), false);
}
