#include "core/source/port/MeshLods.h"

#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/source/port/PortNames.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace rigtailor::source {
namespace {

struct LodTarget {
    double distance;
    double triangleFraction;
    double maxRelativeError;  ///< A fraction of the model's height.
    bool omitsFlexes;
};

constexpr std::array lodTargets{LodTarget{20, 0.5, 0.003, false}, LodTarget{45, 0.2, 0.01, true}};

/// Returns the simplified `corners`. The outline is locked, so that adjacent clusters stay connected.
std::vector<std::uint32_t> simplifyCluster(const studio::StudioMesh& mesh, std::vector<std::uint32_t> corners,
                                           double triangleFraction, double maxError) {
    // The cost of meshopt_simplify grows with the size of the vertex buffer, so it gets a compact one.
    std::vector<std::uint32_t> vertices = corners;
    std::ranges::sort(vertices);
    vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
    const std::vector<Vector3f> positions(std::from_range, vertices | std::views::transform([&](std::uint32_t vertex) {
                                                               return mesh.positions[vertex];
                                                           }));
    for (std::uint32_t& corner : corners) {
        corner = static_cast<std::uint32_t>(std::ranges::lower_bound(vertices, corner) - vertices.begin());
    }
    const float extent = meshopt_simplifyScale(positions.front().data(), positions.size(), sizeof(Vector3f));
    const size_t targetCount = 3 * static_cast<size_t>(triangleFraction * static_cast<double>(corners.size()) / 3);
    std::vector<std::uint32_t> simplified(corners.size());
    simplified.resize(meshopt_simplify(
        simplified.data(), corners.data(), corners.size(), positions.front().data(), positions.size(), sizeof(Vector3f),
        targetCount, static_cast<float>(maxError) / std::max(extent, 1e-6F), meshopt_SimplifyLockBorder, nullptr));
    for (std::uint32_t& corner : simplified) {
        corner = vertices[corner];
    }
    return simplified;
}

/// Simplifies the triangles of each material and core bone separately, which preserves the edge loops at the joints.
studio::StudioMesh simplifyMeshFile(const studio::StudioMesh& mesh, const PortSkeleton& skeleton,
                                    const LodTarget& target, double height) {
    studio::StudioMesh simplified{mesh.name, mesh.positions,       mesh.normals,
                                  mesh.uvs,  mesh.influenceStarts, mesh.influences};
    for (const MeshPart& part : mesh.parts) {
        std::map<BoneIndex, std::vector<std::uint32_t>> clusters;
        for (std::uint32_t first = 0; first < part.indexCount; first += 3) {
            const auto corners = std::span(mesh.indices).subspan(part.firstIndex + first, 3);
            BoneIndex bone = 0;
            for (const std::uint32_t vertex : corners) {
                bone = std::max(bone, skeleton.driverBones[mesh.getInfluences(vertex).front().bone]);
            }
            clusters[bone].append_range(corners);
        }
        const auto firstIndex = static_cast<std::uint32_t>(simplified.indices.size());
        for (std::vector<std::uint32_t>& corners : clusters | std::views::values) {
            simplified.indices.append_range(
                simplifyCluster(mesh, std::move(corners), target.triangleFraction, target.maxRelativeError * height));
        }
        if (simplified.indices.size() == firstIndex) {
            // studiomdl expects each level to have the materials of the full mesh.
            simplified.indices.append_range(std::span(mesh.indices).subspan(part.firstIndex, 3));
        }
        simplified.parts.push_back(
            {firstIndex, static_cast<std::uint32_t>(simplified.indices.size()) - firstIndex, part.material});
    }
    return std::move(packMeshFiles({&simplified}, {}, simplified.positions.size() + 3).front());
}

}  // namespace

Status addSimplifiedLods(PortMeshes& meshes, const PortSkeleton& skeleton, double height, PortReport& report) {
    const auto countTriangles = [](size_t sum, const studio::StudioMesh* file) {
        return sum + file->indices.size() / 3;
    };
    if (!meshes.lods.empty() ||
        std::ranges::fold_left(meshes.listVisibleFiles(), 0UZ, countTriangles) <= maxTrianglesWithoutLods) {
        return {};
    }
    const size_t fileCount = meshes.files.size();
    std::vector<studio::StudioMesh> simplified(lodTargets.size() * fileCount);
    RT_CHECK(runInParallel(simplified.size(), [&](size_t index) -> Status {
        const LodTarget& target = lodTargets[index / fileCount];
        if (const studio::StudioMesh& file = meshes.files[index % fileCount];
            file.flexes.empty() || target.omitsFlexes) {
            simplified[index] = simplifyMeshFile(file, skeleton, target, height);
        }
        return {};
    }));
    UniqueNames stems;
    size_t previousCount = 0;
    for (const studio::StudioMesh& file : meshes.files) {
        stems.allocateName(file.name);
        previousCount += file.indices.size() / 3;
    }
    std::vector counts{std::to_string(previousCount)};
    for (size_t level = 0; level < lodTargets.size(); ++level) {
        const auto files = std::span(simplified).subspan(level * fileCount, fileCount);
        size_t count = 0;
        for (size_t index = 0; index < fileCount; ++index) {
            count += (files[index].indices.empty() ? meshes.files[index] : files[index]).indices.size() / 3;
        }
        if (10 * count > 9 * previousCount) {
            continue;
        }
        counts.push_back(std::to_string(previousCount = count));
        PortLod& lod = meshes.lods.emplace_back(PortLod{lodTargets[level].distance, {}, lodTargets[level].omitsFlexes});
        for (size_t index = 0; index < fileCount; ++index) {
            if (!files[index].indices.empty()) {
                lod.replacements[static_cast<int>(index)] = static_cast<int>(meshes.files.size());
                files[index].name =
                    stems.allocateName(std::format("{}_lod{}", meshes.files[index].name, meshes.lods.size()));
                meshes.files.push_back(std::move(files[index]));
            }
        }
    }
    if (meshes.lods.empty()) {
        report.dropped.emplace_back("Levels of detail: the mesh has too many seams or open edges to be simplified.");
    } else {
        report.generated.push_back(std::format("Levels of detail with {} triangles.", formatList(counts)));
    }
    return {};
}

}  // namespace rigtailor::source
