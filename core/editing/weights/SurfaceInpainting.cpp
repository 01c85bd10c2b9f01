#include "core/editing/weights/SurfaceInpainting.h"

#include "core/editing/weights/SparseSystem.h"
#include "core/math/DisjointSets.h"

#include <algorithm>

namespace rigtailor::editing {
namespace {

constexpr std::string_view inpaintingStep = "Inpainting weights";

/// The Laplacian of a welded surface. Only weld representatives have rows.
struct SurfaceLaplacian {
    std::vector<std::vector<std::pair<std::uint32_t, double>>> rows;  ///< Rows of -L, including the diagonal.
    std::vector<double> areas;

    void addEntry(std::uint32_t row, std::uint32_t column, double value) {
        auto& entries = rows[row];
        const auto found = std::ranges::find(entries, column, &std::pair<std::uint32_t, double>::first);
        (found == entries.end() ? entries.emplace_back(column, 0) : *found).second += value;
    }
};

SurfaceLaplacian buildCotangentLaplacian(std::span<const Vector3f> positions,
                                         std::span<const TriangleCorners> triangles) {
    SurfaceLaplacian laplacian{.areas = std::vector<double>(positions.size())};
    laplacian.rows.resize(positions.size());
    for (const TriangleCorners& corners : triangles) {
        if (!isValidTriangle(corners, positions, 1e-3F)) {
            continue;
        }
        for (size_t apexIndex = 0; apexIndex < 3; ++apexIndex) {
            const std::uint32_t apex = corners[apexIndex];
            const std::uint32_t a = corners[(apexIndex + 1) % 3];
            const std::uint32_t b = corners[(apexIndex + 2) % 3];
            const Eigen::Vector3d toA = (positions[a] - positions[apex]).cast<double>();
            const Eigen::Vector3d toB = (positions[b] - positions[apex]).cast<double>();
            const double twiceArea = toA.cross(toB).norm();
            const double halfCotangent = toA.dot(toB) / twiceArea / 2;
            laplacian.areas[apex] += twiceArea / 6;
            laplacian.addEntry(a, a, halfCotangent);
            laplacian.addEntry(b, b, halfCotangent);
            laplacian.addEntry(a, b, -halfCotangent);
            laplacian.addEntry(b, a, -halfCotangent);
        }
    }
    return laplacian;
}

/// Returns each vertex's index among the unknowns, or -1 for a vertex that is not solved for.
std::vector<int> indexUnknowns(const SurfaceLaplacian& laplacian, const std::vector<bool>& isKnown, int& unknownCount) {
    const auto size = static_cast<std::uint32_t>(isKnown.size());
    DisjointSets islands(size);
    for (std::uint32_t vertex = 0; vertex < size; ++vertex) {
        for (const auto& [other, value] : laplacian.rows[vertex]) {
            islands.mergeSets(vertex, other);
        }
    }
    std::vector<bool> hasKnownVertex(size);
    for (std::uint32_t vertex = 0; vertex < size; ++vertex) {
        if (isKnown[vertex]) {
            hasKnownVertex[islands.findRoot(vertex)] = true;
        }
    }
    std::vector<int> unknowns(size, -1);
    for (std::uint32_t vertex = 0; vertex < size; ++vertex) {
        if (!isKnown[vertex] && hasKnownVertex[islands.findRoot(vertex)]) {
            unknowns[vertex] = unknownCount++;
        }
    }
    return unknowns;
}

/// The rows of -L + L M^-1 L that belong to unknowns, with the columns of known vertices moved to the right-hand sides.
struct SmoothnessEquations {
    std::vector<MatrixEntry> lowerEntries;
    std::map<BoneIndex, std::vector<std::pair<int, double>>> knownTerms;
};

SmoothnessEquations buildSmoothnessEquations(const SurfaceLaplacian& laplacian, std::span<const int> unknowns,
                                             const WeightLookup& getWeights) {
    SmoothnessEquations equations;
    std::map<std::uint32_t, double> row;
    for (size_t vertex = 0; vertex < unknowns.size(); ++vertex) {
        if (unknowns[vertex] < 0) {
            continue;
        }
        row.clear();
        for (const auto& [middle, first] : laplacian.rows[vertex]) {
            row[middle] += first;
            for (const auto& [column, second] : laplacian.rows[middle]) {
                row[column] += first * second / laplacian.areas[middle];
            }
        }
        for (const auto& [column, value] : row) {
            if (unknowns[column] < 0) {
                for (const auto& [bone, weight] : getWeights(column)) {
                    if (weight > 0) {
                        equations.knownTerms[bone].emplace_back(unknowns[vertex], -value * weight);
                    }
                }
            } else if (unknowns[column] <= unknowns[vertex]) {
                equations.lowerEntries.push_back({unknowns[vertex], unknowns[column], value});
            }
        }
    }
    return equations;
}

}  // namespace

Result<std::vector<InpaintedWeights>> inpaintSurface(std::span<const Vector3f> positions,
                                                     std::span<const TriangleCorners> triangles,
                                                     const std::vector<bool>& isKnown, const WeightLookup& getWeights,
                                                     const JobControl& job) {
    RT_CHECK(job.reportProgress(0, inpaintingStep));
    const SurfaceLaplacian laplacian = buildCotangentLaplacian(positions, triangles);
    int unknownCount = 0;
    const std::vector<int> unknowns = indexUnknowns(laplacian, isKnown, unknownCount);
    std::vector<InpaintedWeights> largestWeights(positions.size());
    if (unknownCount == 0) {
        return largestWeights;
    }
    RT_CHECK(job.reportProgress(0.1, inpaintingStep));
    SmoothnessEquations equations = buildSmoothnessEquations(laplacian, unknowns, getWeights);
    RT_CHECK(job.reportProgress(0.2, inpaintingStep));
    RT_TRY(const SparseSystem system, SparseSystem::factorize(unknownCount, std::move(equations.lowerEntries), job));

    double progress = 0.6;
    for (const auto& [bone, terms] : equations.knownTerms) {
        RT_CHECK(job.reportProgress(progress, inpaintingStep));
        progress += 0.4 / static_cast<double>(equations.knownTerms.size());
        std::vector<double> values(unknownCount);
        for (const auto& [unknown, value] : terms) {
            values[unknown] += value;
        }
        system.solve(values);
        for (size_t vertex = 0; vertex < unknowns.size(); ++vertex) {
            if (unknowns[vertex] < 0) {
                continue;
            }
            const double value = values[unknowns[vertex]];
            BoneWeight& smallest = *std::ranges::min_element(largestWeights[vertex], {}, &BoneWeight::weight);
            if (value > std::max<double>(smallest.weight, 1e-4) && value < 1e3) {
                smallest = {bone, static_cast<float>(value)};
            }
        }
    }
    return largestWeights;
}

}  // namespace rigtailor::editing
