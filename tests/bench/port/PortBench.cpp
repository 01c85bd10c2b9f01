#include "core/base/Paths.h"
#include "core/builtin/RetargetSample.h"
#include "core/commands/CommandRun.h"
#include "core/formats/gltf/GltfWriter.h"
#include "core/formats/image/VtfWriter.h"
#include "tests/bench/harness/Timing.h"

#include <nlohmann/json.hpp>

#include <random>

namespace rigtailor::bench {
namespace {

/// Assigns four weights to each vertex of `mesh`, so that the port must discard one per vertex.
Mesh assignFourWeights(Mesh mesh) {
    const Skin old = mesh.skin;
    mesh.skin = {old.joints, 4};
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        for (size_t influence = 0; influence < 4; ++influence) {
            const size_t joint = (old.jointIndices[vertex * old.influencesPerVertex] + influence) % old.joints.size();
            mesh.skin.jointIndices.push_back(static_cast<std::uint16_t>(joint));
            mesh.skin.weights.push_back(0.4F - 0.1F * static_cast<float>(influence));
        }
    }
    return mesh;
}

/// Times the entire command, from reading the GLB to writing a new directory.
bool timePort(const fs::path& directory) {
    Model model = builtin::buildSampleTarget();
    const Mesh mesh = assignFourWeights(model.meshes.front());
    model.meshes.assign(50'000 / mesh.countTriangles() + 1, mesh);
    WriteReport report;
    bool succeeded = commitFiles(*gltf::writeGltf(model, directory / "model.glb", report)).has_value();
    const Json arguments{{"path", formatPath(directory / "model.glb")}, {"out", formatPath(directory / "out")}};
    const double seconds = measureSeconds([&] {
        fs::remove_all(directory / "out");
        operations::Session session;
        const auto result = commands::runCommand(session, {"model.port", arguments.dump()});
        succeeded = succeeded && result.exitStatus == operations::ExitStatus::Success;
    });
    printRow(std::format("Read, port and write {} triangles", model.meshes.size() * mesh.countTriangles()), seconds,
             "s", succeeded ? "target: 2 s" : "FAILED");
    return succeeded;
}

void timeTexture() {
    image::Image image{1024, 1024, std::vector<std::uint8_t>(size_t{4} * 1024 * 1024)};
    std::ranges::generate(image.rgba, std::minstd_rand(1));
    printRow("A VTF of 1024 by 1024, with mip maps", measureSeconds([&] { doNotOptimize(image::encodeVtf(image)); }),
             "s");
}

}  // namespace
}  // namespace rigtailor::bench

int main() {
    const auto directory =
        std::filesystem::temp_directory_path() / std::format("rigtailor-bench-port-{}", std::random_device()());
    const bool succeeded = rigtailor::bench::timePort(directory);
    std::filesystem::remove_all(directory);
    rigtailor::bench::timeTexture();
    return succeeded ? 0 : 1;
}
