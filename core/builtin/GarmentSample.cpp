#include "core/builtin/GarmentSample.h"

#include "core/builtin/RetargetSample.h"
#include "core/formats/gltf/GltfWriter.h"
#include "core/garment/MergedSurface.h"
#include "core/math/TriangleTree.h"

#include <algorithm>
#include <functional>
#include <numbers>
#include <ranges>

namespace rigtailor::builtin {
namespace {

enum class BodyRegion { Torso, Head, Arm, LeftLeg, RightLeg, Extremity };

BodyRegion getVertexRegion(const Model& body, size_t vertex) {
    const Skin& skin = body.meshes[0].skin;
    const auto& bone = body.skeleton.bones[skin.joints[skin.jointIndices[vertex * skin.influencesPerVertex]].bone].name;
    if (bone.ends_with("Arm")) {
        return BodyRegion::Arm;
    }
    if (bone.ends_with("Leg")) {
        return bone.starts_with("Left") ? BodyRegion::LeftLeg : BodyRegion::RightLeg;
    }
    if (bone.starts_with("Left") || bone.starts_with("Right")) {
        return BodyRegion::Extremity;
    }
    return bone == "Head" ? BodyRegion::Head : BodyRegion::Torso;
}

Vector3f getSampleJoint(const Model& body, std::string_view name) {
    return toModelSpace(body.skeleton, body.skeleton.bindPose)[body.skeleton.find(name).value()].translation();
}

float evaluateGaussian(float distance, float width) {
    return std::exp(-distance * distance / (width * width));
}

void addSampleMorphs(Model& body) {
    const Vector3f hips = getSampleJoint(body, "Hips");
    const Vector3f head = getSampleJoint(body, "Head");
    const Vector3f shoulder = getSampleJoint(body, "LeftArm");
    const Vector3f knee = getSampleJoint(body, "LeftLeg");
    Mesh& mesh = body.meshes[0];
    mesh.morphs = {{"heavy"}, {"child"}};
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const Vector3f& position = mesh.positions[vertex];
        const BodyRegion region = getVertexRegion(body, vertex);
        Vector3f heavyDelta = Vector3f::Zero();
        if (region == BodyRegion::Torso) {
            const float abdomen = evaluateGaussian(position.y() - hips.y() - 0.13F, 0.24F);
            heavyDelta = Vector3f(0.5F * abdomen * position.x(), 0, abdomen * (0.75F * position.z() + 0.03F));
        } else if (region == BodyRegion::LeftLeg || region == BodyRegion::RightLeg) {
            const Vector3f fromAxis(position.x() - std::copysign(knee.x(), position.x()), 0, position.z());
            heavyDelta = 0.55F * evaluateGaussian(position.y() - knee.y() - 0.2F, 0.42F) * fromAxis;
        } else if (region == BodyRegion::Arm) {
            const Vector3f fromAxis(0, position.y() - shoulder.y(), position.z() - shoulder.z());
            heavyDelta = 0.45F * evaluateGaussian(std::abs(position.x()) - shoulder.x() - 0.12F, 0.28F) * fromAxis;
        } else if (region == BodyRegion::Head) {
            heavyDelta = Vector3f(0.3F * position.x(), 0, 0);
        }
        mesh.morphs[0].positionDeltas.push_back(heavyDelta);
        // The child morph scales the head down less than the body.
        const Vector3f headCorrection = (region == BodyRegion::Head ? 0.18F : 0.0F) * (position - head);
        mesh.morphs[1].positionDeltas.emplace_back(headCorrection - 0.28F * position);
    }
}

/// The surface of one mannequin region, for nearest-point queries.
class DrapeSurface {
public:
    DrapeSurface(const Model& body, BodyRegion region)
        : m_positions(body.meshes[0].positions), m_triangles(collectTriangles(body, region)),
          m_tree(m_triangles, m_positions) {}

    /// Returns the distance from `origin` along `outward` of the outermost point at `clearance` from the surface.
    float findOffsetDistance(const Vector3f& origin, const Vector3f& outward, float clearance) const {
        float distance = 0.3F;
        for (int step = 0; step < 24 && distance > 0.02F; ++step) {
            distance -= std::sqrt(m_tree.findNearest(origin + distance * outward).squaredDistance) - clearance;
        }
        return std::max(distance, 0.02F);
    }

private:
    static std::vector<TriangleCorners> collectTriangles(const Model& body, BodyRegion region) {
        const std::vector<std::uint32_t>& indices = body.meshes[0].indices;
        std::vector<TriangleCorners> triangles;
        for (size_t first = 0; first < indices.size(); first += 3) {
            if (getVertexRegion(body, indices[first]) == region) {
                triangles.push_back({indices[first], indices[first + 1], indices[first + 2]});
            }
        }
        return triangles;
    }

    const std::vector<Vector3f>& m_positions;
    std::vector<TriangleCorners> m_triangles;
    TriangleTree m_tree;
};

/// An origin and a direction.
using DrapeRay = std::pair<Vector3f, Vector3f>;

/// A grid of rays. Viewed from outside, the row index increases upward and the column index to the right.
struct DrapeGrid {
    int rowCount = 0;
    int columnCount = 0;
    float clearance = 0;
    /// Returns the ray at the given vertical and horizontal fractions.
    std::function<DrapeRay(float, float)> computeRay;
    std::function<bool(const Vector3f&)> isExcluded = [](const Vector3f&) { return false; };
};

std::vector<Vector3f> computeDrapePoints(const DrapeGrid& grid, const DrapeSurface& bodySurface) {
    std::vector<DrapeRay> rays;
    std::vector<float> distances;
    for (int row = 0; row <= grid.rowCount; ++row) {
        for (int column = 0; column <= grid.columnCount; ++column) {
            rays.push_back(grid.computeRay(float(row) / grid.rowCount, float(column) / grid.columnCount));
            distances.push_back(bodySurface.findOffsetDistance(rays.back().first, rays.back().second, grid.clearance));
        }
    }
    // Smooth the distances to remove the concavities between the mannequin's shells.
    const size_t width = grid.columnCount + 1;
    for (int pass = 0; pass < 30; ++pass) {
        for (size_t point = width; point + width < distances.size(); ++point) {
            distances[point] = std::max(distances[point], (distances[point - width] + distances[point + width]) / 2);
        }
    }
    std::vector<Vector3f> points;
    for (const auto& [ray, distance] : std::views::zip(rays, distances)) {
        points.emplace_back(ray.first + distance * ray.second);
    }
    return points;
}

void drapeGrid(const DrapeGrid& grid, const DrapeSurface& bodySurface, Mesh& mesh) {
    const std::vector<Vector3f> points = computeDrapePoints(grid, bodySurface);
    std::map<size_t, std::uint32_t> vertices;
    const auto addTriangle = [&](const TriangleCorners& corners) {
        const auto isCut = [&](size_t point) { return grid.isExcluded(points[point]); };
        if (!isValidTriangle(corners, points, 1e-3F) || std::ranges::any_of(corners, isCut)) {
            return;
        }
        for (const size_t point : corners) {
            const auto [entry, isNew] = vertices.try_emplace(point, static_cast<std::uint32_t>(mesh.positions.size()));
            if (isNew) {
                mesh.positions.push_back(points[point]);
            }
            mesh.indices.push_back(entry->second);
        }
    };
    const std::uint32_t width = grid.columnCount + 1;
    for (std::uint32_t point = 0; point + width < points.size(); ++point) {
        if ((point + 1) % width != 0) {
            addTriangle({point, point + 1, point + width});
            addTriangle({point + 1, point + width + 1, point + width});
        }
    }
}

void addSampleGarment(Mesh mesh, const Vector4f& color, Model& garments) {
    mesh.normals.assign(mesh.positions.size(), Vector3f::UnitY());
    garment::MergedSurface surface;
    surface.appendMesh(mesh);
    for (size_t vertex = 0; vertex < mesh.normals.size(); ++vertex) {
        mesh.normals[vertex] = surface.geometricNormals[surface.smoothingIndices[vertex]];
    }
    mesh.parts = {{0, static_cast<std::uint32_t>(mesh.indices.size()), static_cast<int>(garments.materials.size())}};
    garments.materials.push_back({.name = mesh.name, .baseColor = color, .isDoubleSided = true});
    garments.meshes.push_back(std::move(mesh));
}

/// Returns a unit vector in the XZ plane, rotated by `revolutions` from the front toward the character's left.
Vector3f computeHorizontalDirection(float revolutions) {
    const float angle = 2 * std::numbers::pi_v<float> * revolutions;
    return {std::sin(angle), 0, std::cos(angle)};
}

Mesh buildSampleShirt(const Model& body) {
    const Vector3f shoulder = getSampleJoint(body, "LeftArm");
    const float hem = getSampleJoint(body, "Hips").y() + 0.02F;
    const float chest = shoulder.y() - 0.09F;
    // The ray origin height is clamped to the chest; for higher rows, the ray direction is pitched upward instead.
    const auto computeTorsoRay = [&](float up, float across) {
        const float tilt = 1.15F * std::max(up - 0.6F, 0.0F) / 0.4F;
        return DrapeRay(Vector3f(0, std::lerp(hem, chest, std::min(up / 0.6F, 1.0F)), 0),
                        std::cos(tilt) * computeHorizontalDirection(across) + std::sin(tilt) * Vector3f::UnitY());
    };
    const auto isInArmhole = [&](const Vector3f& point) {
        return std::hypot(point.y() - shoulder.y(), point.z() - shoulder.z()) < 0.058F && std::abs(point.x()) > 0.13F;
    };
    Mesh shirt{.name = "shirt"};
    const DrapeSurface torso(body, BodyRegion::Torso);
    drapeGrid({50, 72, 0.014F, computeTorsoRay, isInArmhole}, torso, shirt);
    const DrapeSurface arms(body, BodyRegion::Arm);
    for (const float side : {1.0F, -1.0F}) {
        const auto computeSleeveRay = [&](float up, float across) {
            const Vector3f radial = computeHorizontalDirection(across);
            return DrapeRay(Vector3f(side * (shoulder.x() - 0.05F + 0.24F * up), shoulder.y(), shoulder.z()),
                            Vector3f(0, -side * radial.x(), radial.z()));
        };
        const auto isInTorso = [&](const Vector3f& position) {
            const Vector3f fromChest = position - Vector3f(0, chest, 0);
            return fromChest.norm() < torso.findOffsetDistance({0, chest, 0}, fromChest.normalized(), 0.001F);
        };
        drapeGrid({24, 32, 0.016F, computeSleeveRay, isInTorso}, arms, shirt);
    }
    return shirt;
}

Mesh buildSampleKneePad(const Model& body) {
    const Vector3f knee = getSampleJoint(body, "LeftLeg");
    const auto computeRay = [&](float up, float across) {
        const float height = 2 * up - 1;
        const float spread = 0.42F * std::sqrt(1 - 0.75F * height * height * height * height);
        return DrapeRay(knee + Vector3f(0, 0.085F * height, 0), computeHorizontalDirection(spread * (across - 0.5F)));
    };
    Mesh pad{.name = "knee pad", .properties = {{"rigid", true}}};
    drapeGrid({14, 14, 0.009F, computeRay}, DrapeSurface(body, BodyRegion::LeftLeg), pad);
    return pad;
}

Mesh buildSampleHelmet(const Model& body) {
    const Vector3f center = getSampleJoint(body, "Head") + Vector3f(0, 0.115F, 0.01F);
    const auto computeRay = [&](float up, float across) {
        const Vector3f horizontal = computeHorizontalDirection(across);
        const float elevation = std::lerp(0.12F + 0.2F * horizontal.z(), std::numbers::pi_v<float> / 2, up);
        return DrapeRay(center, std::cos(elevation) * horizontal + std::sin(elevation) * Vector3f::UnitY());
    };
    Mesh helmet{.name = "helmet", .properties = {{"rigid", true}}};
    drapeGrid({12, 36, 0.009F, computeRay}, DrapeSurface(body, BodyRegion::Head), helmet);
    return helmet;
}

}  // namespace

Result<FilePlan> planGarmentSample(const fs::path& directory) {
    WriteReport report;
    Model body = buildSampleSource();
    const std::vector<Clip> clips = std::exchange(body.clips, {});
    for (const char* name : {"crouch", "walk", "throw"}) {
        body.clips.push_back(*std::ranges::find(clips, name, &Clip::name));
    }
    addSampleMorphs(body);
    Model outfit{.format = FileFormat::Sample};
    addSampleGarment(buildSampleShirt(body), {0.03F, 0.2F, 0.42F, 1}, outfit);
    addSampleGarment(buildSampleKneePad(body), {0.7F, 0.2F, 0.03F, 1}, outfit);
    addSampleGarment(buildSampleHelmet(body), {0.8F, 0.55F, 0.04F, 1}, outfit);
    RT_TRY(FilePlan plan, gltf::writeGltf(body, directory / "mannequin.glb", report));
    RT_TRY(const FilePlan garments, gltf::writeGltf(outfit, directory / "outfit.glb", report));
    plan.insert(plan.end(), garments.begin(), garments.end());
    return plan;
}

}  // namespace rigtailor::builtin
