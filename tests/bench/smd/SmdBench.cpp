#include "core/base/Paths.h"
#include "core/formats/studio/MeshWelder.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/formats/studio/StudioFile.h"
#include "tests/bench/harness/Timing.h"

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <fstream>
#include <random>

namespace rigtailor::bench {
namespace {

constexpr int tubeBones = 64;
constexpr int tubeSides = 200;
constexpr double bytesPerMegabyte = 1e6;

/// Writes a tube with three weights per vertex. Faces are shuffled, the worst case for the reader's row cache.
void writeTube(const fs::path& path, int triangleCount) {
    studio::StudioModel model{.materials = {"skin"}};
    for (int bone = 0; bone < tubeBones; ++bone) {
        model.bones.push_back({std::format("bone{}", bone), bone - 1});
    }
    const int rings = triangleCount / (2 * tubeSides);
    studio::MeshWelder welder;
    const auto addVertex = [&](int ring, int side) {
        const float u = static_cast<float>(side) / tubeSides;
        const float v = static_cast<float>(ring) / static_cast<float>(rings);
        const Vector3f normal(std::cos(u * 6.2831853F), std::sin(u * 6.2831853F), 0);
        const int bone = ring * (tubeBones - 3) / rings;
        studio::StudioVertex vertex{
            normal * 12 + Vector3f(0, 0, 72 * v), normal, {u, v}, {{bone, 0.2F}, {bone + 1, 0.5F}, {bone + 2, 0.3F}}};
        return welder.addVertex(vertex);
    };
    std::vector<int> faces(triangleCount / 2);
    std::ranges::iota(faces, 0);
    std::ranges::shuffle(faces, std::mt19937(1));
    for (const int face : faces) {
        const int ring = face / tubeSides;
        const int side = face % tubeSides;
        welder.addTriangle(0, {addVertex(ring, side), addVertex(ring, side + 1), addVertex(ring + 1, side)});
        welder.addTriangle(0, {addVertex(ring, side + 1), addVertex(ring + 1, side + 1), addVertex(ring + 1, side)});
    }
    model.meshes.push_back(std::move(welder).buildMesh("tube"));
    std::ofstream(path, std::ios::binary) << *studio::writeSmd(model);
}

/// Reads `path` and returns the welded vertex count, as the baseline reader does.
size_t readWithRigTailor(const fs::path& path, studio::StudioDetail detail = studio::StudioDetail::Full) {
    FileSource files;
    Diagnostics diagnostics;
    ReadContext context{files, diagnostics};
    const studio::StudioModel model = *studio::readStudioFile(path, detail, context);
    return model.meshes.empty() ? 0 : model.meshes[0].positions.size();
}

size_t readWithAssimp(const fs::path& path, unsigned steps = aiProcess_JoinIdenticalVertices) {
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(formatPath(path), steps);
    return scene == nullptr ? 0 : scene->mMeshes[0]->mNumVertices;
}

/// Returns the peak resident memory of this process, or 0 if the system does not report it.
double readPeakMegabytes() {
    std::ifstream status("/proc/self/status");
    double kibibytes = 0;
    for (std::string token; status >> token;) {
        if (token == "VmHWM:") {
            status >> kibibytes;
        }
    }
    return kibibytes * 1024 / bytesPerMegabyte;
}

void printPeakMemory(std::string_view reader, const fs::path& path) {
    const double before = readPeakMegabytes();
    doNotOptimize(reader == "Assimp" ? readWithAssimp(path) : readWithRigTailor(path));
    const double used = readPeakMegabytes() - before;
    printRow(std::format("  {}: peak memory", reader), used, "MB",
             std::format("{:.2f} times the file", used * bytesPerMegabyte / fs::file_size(path)));
}

/// Measures the peak memory of `reader` on `path` in a child process, because the peak counter cannot be reset.
bool runMemoryProbe(std::string_view program, std::string_view reader, const fs::path& path) {
    std::fflush(stdout);
    // NOLINTNEXTLINE(bugprone-command-processor): the benchmark starts itself on a file that it wrote.
    return std::system(std::format("\"{}\" {} \"{}\"", program, reader, formatPath(path)).c_str()) == 0;
}

bool measureTube(std::string_view program, int triangleCount, bool withAssimp) {
    const fs::path path = fs::temp_directory_path() / std::format("rigtailor-bench-{}.smd", std::random_device()());
    writeTube(path, triangleCount);
    printRow(std::format("SMD of {} triangles", triangleCount), fs::file_size(path) / bytesPerMegabyte, "MB");
    size_t vertices = 0;
    const double rigTailorSeconds = measureSeconds([&] { vertices = readWithRigTailor(path); });
    printRow("  RigTailor: read and weld", rigTailorSeconds * 1e3, "ms", std::format("{} vertices", vertices));
    const auto readSkeleton = [&] { doNotOptimize(readWithRigTailor(path, studio::StudioDetail::Skeleton)); };
    printRow("  RigTailor: skeleton only", 1e3 * measureSeconds(readSkeleton, 0.1), "ms");
    bool succeeded = runMemoryProbe(program, "RigTailor", path);
    if (withAssimp) {
        printRow("  Assimp: read only", 1e3 * measureSeconds([&] { doNotOptimize(readWithAssimp(path, 0)); }), "ms");
        const double assimpSeconds = measureSeconds([&] { vertices = readWithAssimp(path); });
        printRow("  Assimp: read and weld", assimpSeconds * 1e3, "ms", std::format("{} vertices", vertices));
        succeeded = runMemoryProbe(program, "Assimp", path) && succeeded;
        printRow("  RigTailor is faster by", assimpSeconds / rigTailorSeconds, "times",
                 "target: 5, within twice the file in memory");
    }
    fs::remove(path);
    return succeeded;
}

}  // namespace
}  // namespace rigtailor::bench

int main(int argc, char** argv) {
    using namespace rigtailor::bench;
    if (argc == 3) {
        printPeakMemory(argv[1], rigtailor::parsePath(argv[2]));
        return 0;
    }
    return measureTube(argv[0], 100'000, true) && measureTube(argv[0], 1'000'000, false) ? 0 : 1;
}
