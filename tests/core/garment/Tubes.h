#pragma once

#include "core/model/Model.h"

#include <numbers>

/// Cylinder meshes that serve as bodies and garments in tests and benchmarks.
namespace rigtailor::test {

struct TubeSpec {
    std::string name;
    float radius = 0.1F;
    float bottom = 0;
    float top = 2;
    int rings = 20;
    int sides = 24;
    float revolutions = 1;  ///< Below 1 leaves the back open; 1 closes it with a UV-style seam.
    float centerX = 0;
};

/// Returns an unskinned, uncapped cylinder along Y.
inline Mesh createTube(const TubeSpec& tube) {
    Mesh mesh{.name = tube.name};
    for (int ring = 0; ring <= tube.rings; ++ring) {
        for (int side = 0; side <= tube.sides; ++side) {
            const double angle = 2 * std::numbers::pi * tube.revolutions * (1.0 * side / tube.sides - 0.5);
            const float height = std::lerp(tube.bottom, tube.top, static_cast<float>(ring) / tube.rings);
            mesh.normals.emplace_back(static_cast<float>(std::sin(angle)), 0.0F, static_cast<float>(std::cos(angle)));
            mesh.positions.emplace_back(Vector3f(tube.centerX, height, 0) + tube.radius * mesh.normals.back());
            if (ring > 0 && side > 0) {
                const auto current = static_cast<std::uint32_t>(mesh.positions.size() - 1);
                const std::uint32_t below = current - tube.sides - 1;
                mesh.indices.insert(mesh.indices.end(), {below - 1, below, current, below - 1, current, current - 1});
            }
        }
    }
    mesh.parts = {{0, static_cast<std::uint32_t>(mesh.indices.size())}};
    return mesh;
}

/// Returns a leg 2 m tall whose bones "lower" and "upper" blend from 0.8 to 1.2 m. The morph "wide" scales X by 2 and
/// "small" scales uniformly by 0.5. The clip "bend" rotates the joint to 90 degrees.
inline Model createTubeLeg(int rings = 20, int sides = 24) {
    Model leg{.meshes = {createTube({.name = "leg", .rings = rings, .sides = sides})}};
    leg.skeleton.add({"lower"}, {});
    leg.skeleton.add({"upper", 0}, {.translation = Vector3f::UnitY()});
    Mesh& mesh = leg.meshes[0];
    mesh.skin = {.joints = {{0}, {1, Affine3f(Eigen::Translation3f(0, -1, 0))}}, .influencesPerVertex = 2};
    mesh.morphs = {{"wide"}, {"small"}};
    for (const Vector3f& position : mesh.positions) {
        const float upper = std::clamp((position.y() - 0.8F) / 0.4F, 0.0F, 1.0F);
        const std::uint16_t dominant = upper > 0.5F ? 1 : 0;
        mesh.skin.jointIndices.insert(mesh.skin.jointIndices.end(),
                                      {dominant, static_cast<std::uint16_t>(1 - dominant)});
        mesh.skin.weights.insert(mesh.skin.weights.end(), {std::max(upper, 1 - upper), std::min(upper, 1 - upper)});
        mesh.morphs[0].positionDeltas.emplace_back(position.x(), 0.0F, 0.0F);
        mesh.morphs[1].positionDeltas.emplace_back(-position / 2);
    }
    BoneTracks knee{.bone = 1};
    knee.translation = {{0}, {Vector3f::UnitY()}};
    knee.rotation = {{0, 1}, {Quaternionf::Identity(), Quaternionf(1, 1, 0, 0).normalized()}};
    leg.clips = {{"bend", 1, 30, {knee}}};
    return leg;
}

}  // namespace rigtailor::test
