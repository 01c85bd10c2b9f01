#include "core/formats/gltf/GltfReader.h"
#include "core/formats/gltf/GltfWriter.h"
#include "tests/bench/harness/Timing.h"
#include "tests/bench/loading/HeapPeak.h"

#include <format>
#include <print>

namespace rigtailor::bench {
namespace {

constexpr int boneCount = 100;
constexpr int keysPerTrack = 60;
constexpr int gridWidth = 100;

Mesh createSkinnedGrid(int vertexCount) {
    Mesh mesh{.name = "Body", .skin = {.influencesPerVertex = 4}};
    for (BoneIndex bone = 0; bone < boneCount; ++bone) {
        mesh.skin.joints.push_back({bone});
    }
    for (int vertex = 0; vertex < vertexCount; ++vertex) {
        const int row = vertex / gridWidth;
        const int column = vertex % gridWidth;
        mesh.positions.emplace_back(column, row, 0);
        mesh.normals.emplace_back(Vector3f::UnitZ());
        mesh.uvs.emplace_back(column, row);
        for (int influence = 0; influence < 4; ++influence) {
            mesh.skin.jointIndices.push_back((row + influence) % boneCount);
            mesh.skin.weights.push_back(0.4F - 0.1F * influence);
        }
        if (row > 0 && column > 0) {
            for (const int offset : {0, 1, gridWidth, gridWidth, 1, gridWidth + 1}) {
                mesh.indices.push_back(vertex - offset);
            }
        }
    }
    mesh.parts = {{0, static_cast<std::uint32_t>(mesh.indices.size())}};
    return mesh;
}

Model createCharacter(int vertexCount, int clipCount) {
    Model model{.meshes = {createSkinnedGrid(vertexCount)}};
    Clip clip{.name = "Walk", .duration = (keysPerTrack - 1) / 30.0F};
    for (BoneIndex bone = 0; bone < boneCount; ++bone) {
        model.skeleton.add({std::format("Bone{}", bone), bone == 0 ? noBone : bone / 2}, {});
        BoneTracks& tracks = clip.bones.emplace_back(BoneTracks{bone});
        for (int key = 0; key < keysPerTrack; ++key) {
            tracks.rotation.times.push_back(key / 30.0F);
            tracks.rotation.values.emplace_back(Eigen::AngleAxisf(0.01F * key, Vector3f::UnitX()));
            tracks.translation.values.emplace_back(0, 0.01F * key, 0);
        }
        tracks.translation.times = tracks.rotation.times;
    }
    model.clips.assign(clipCount, clip);
    return model;
}

Status measureLoading(int vertexCount, int clipCount) {
    WriteReport report;
    RT_TRY(const FilePlan plan, gltf::writeGltf(createCharacter(vertexCount, clipCount), "generated.glb", report));
    const PlannedFile& file = plan.front();
    FileSource files;  // In memory, to exclude disk I/O.
    const std::string bytes = file.joinChunks();
    files.addOverlay(file.path, bytes);
    ReadContext context{files, report.diagnostics};
    RT_CHECK(gltf::readGltf(file.path, context));

    const auto loadFile = [&] { doNotOptimize(gltf::readGltf(file.path, context)); };
    const double megabytes = bytes.size() / 1e6;
    const double milliseconds = 1000 * measureSeconds(loadFile);
    const double peakMegabytes = measurePeakHeapBytes(loadFile) / 1e6;
    std::print("GLB of {:.1f} MB: {} vertices, {} bones, {} clips\n", megabytes, vertexCount, boneCount, clipCount);
    printRow("load", milliseconds, "ms", std::format("{:.2f} ms/MB", milliseconds / megabytes));
    printRow("peak heap", peakMegabytes, "MB", std::format("{:.1f} times the file", peakMegabytes / megabytes));
    return {};
}

}  // namespace
}  // namespace rigtailor::bench

int main() {
    for (const int factor : {1, 10}) {
        if (const auto status = rigtailor::bench::measureLoading(50'000 * factor, 10 * factor); !status) {
            std::print(stderr, "{}\n", formatDiagnostic(status.error()));
            return 1;
        }
    }
}
