#include "core/builtin/SkinnedMeshBuilder.h"

#include "core/math/SmoothStep.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

namespace rigtailor::builtin {
namespace {

constexpr float piRadians = std::numbers::pi_v<float>;

LoftSection lerpSections(const LoftSection& from, const LoftSection& to, float fraction) {
    return {std::lerp(from.axisFraction, to.axisFraction, fraction), std::lerp(from.halfWidth, to.halfWidth, fraction),
            std::lerp(from.halfDepth, to.halfDepth, fraction), std::lerp(from.depthOffset, to.depthOffset, fraction)};
}

/// Applies one iteration of Chaikin's corner cutting to `sections`, preserving the endpoints.
std::vector<LoftSection> subdivideSections(const std::vector<LoftSection>& sections) {
    std::vector<LoftSection> subdivided{sections.front()};
    for (size_t corner = 1; corner + 1 < sections.size(); ++corner) {
        subdivided.push_back(lerpSections(sections[corner], sections[corner - 1], 0.25F));
        subdivided.push_back(lerpSections(sections[corner], sections[corner + 1], 0.25F));
    }
    subdivided.push_back(sections.back());
    return subdivided;
}

}  // namespace

SkinnedMeshBuilder::SkinnedMeshBuilder(const Skeleton& skeleton, const Pose& pose, float unit)
    : m_modelFromBone(toModelSpace(skeleton, pose)), m_unit(unit), m_jointByBone(skeleton.bones.size(), -1) {
    m_mesh.skin.influencesPerVertex = 2;
}

void SkinnedMeshBuilder::addLoft(const LoftShape& shape, std::vector<LoftSection> sections) {
    sections.insert(sections.begin(), {sections.front().axisFraction, 0, 0, sections.front().depthOffset});
    sections.push_back({sections.back().axisFraction, 0, 0, sections.back().depthOffset});
    addSurface(shape, subdivideSections(subdivideSections(sections)));
}

void SkinnedMeshBuilder::addEllipsoid(const LoftShape& shape, float halfWidth, float halfDepth) {
    std::vector<LoftSection> sections{{0}};
    for (int ring = 1; ring < shape.sideCount / 2; ++ring) {
        const float angle = 2 * piRadians * static_cast<float>(ring) / static_cast<float>(shape.sideCount);
        sections.push_back({(1 - std::cos(angle)) / 2, halfWidth * std::sin(angle), halfDepth * std::sin(angle)});
    }
    sections.push_back({1});
    addSurface(shape, sections);
}

void SkinnedMeshBuilder::addSphere(const Vector3f& center, float radius, BoneIndex bone, MannequinMaterial material) {
    const Vector3f halfAxis = radius * m_unit * Vector3f::UnitY();
    addEllipsoid({center - halfAxis, center + halfAxis, Vector3f::UnitZ(), {bone}, material, 16}, radius, radius);
}

void SkinnedMeshBuilder::addCapsule(const LoftShape& shape, float startRadius, float endRadius) {
    const float length = (shape.end - shape.start).norm() / m_unit;
    const int rings = shape.sideCount / 4;
    std::vector<LoftSection> sections(2 * rings + 2);
    for (int ring = 0; ring <= rings; ++ring) {
        const float angle = piRadians / 2 * static_cast<float>(ring) / static_cast<float>(rings);
        const float sine = std::sin(angle);
        const float axialScale = std::cos(angle) / length;
        sections[ring] = {-startRadius * axialScale, startRadius * sine, startRadius * sine};
        sections[sections.size() - 1 - ring] = {1 + endRadius * axialScale, endRadius * sine, endRadius * sine};
    }
    addSurface(shape, sections);
}

void SkinnedMeshBuilder::addSurface(const LoftShape& shape, const std::vector<LoftSection>& sections) {
    const Vector3f length = shape.end - shape.start;
    if (!(length.norm() > 1e-3F * m_unit)) {
        return;
    }
    const Vector3f across = length.normalized().cross(shape.depthDirection.normalized());
    const Vector3f width = across.norm() > 0.05F ? across.normalized() : length.unitOrthogonal();
    const Vector3f depth = width.cross(length.normalized());
    const auto sideCount = static_cast<std::uint32_t>(shape.sideCount);
    const auto first = static_cast<std::uint32_t>(m_mesh.positions.size());
    const auto lastRing = static_cast<std::uint32_t>(sections.size() - 1);

    // The first and last rings are single vertices.
    for (std::uint32_t ring = 0; ring <= lastRing; ++ring) {
        const LoftSection& section = sections[ring];
        for (std::uint32_t side = 0; side < (ring % lastRing == 0 ? 1 : sideCount); ++side) {
            const float angle = 2 * piRadians * static_cast<float>(side) / static_cast<float>(sideCount);
            Eigen::Array2f profile(std::sin(angle), std::cos(angle));
            profile /= std::pow(profile.abs().pow(shape.squareness).sum(), 1 / shape.squareness);
            const Vector3f offset = profile.x() * section.halfWidth * width +
                                    (profile.y() * section.halfDepth + section.depthOffset) * depth;
            addVertex(shape.start + section.axisFraction * length + m_unit * offset, shape, section.axisFraction);
        }
    }
    const auto getIndex = [&](std::uint32_t ring, std::uint32_t side) {
        return ring == 0 ? first : first + 1 + (ring - 1) * sideCount + (ring == lastRing ? 0 : side % sideCount);
    };
    std::vector<std::uint32_t>& indices = m_indicesByMaterial[static_cast<size_t>(shape.material)];
    for (std::uint32_t ring = 0; ring < lastRing; ++ring) {
        for (std::uint32_t side = 0; side < sideCount; ++side) {
            const std::uint32_t nextRing = getIndex(ring + 1, side);
            if (ring > 0) {
                indices.insert(indices.end(), {getIndex(ring, side), getIndex(ring, side + 1), nextRing});
            }
            if (ring + 1 < lastRing) {
                indices.insert(indices.end(), {getIndex(ring, side + 1), getIndex(ring + 1, side + 1), nextRing});
            }
        }
    }
}

void SkinnedMeshBuilder::addVertex(const Vector3f& position, const LoftShape& shape, float axisFraction) {
    const Vector3f length = shape.end - shape.start;
    const auto measureFromJoint = [&](size_t index) {
        const Vector3f joint = m_modelFromBone[shape.bones[index]].translation();
        return (shape.start + axisFraction * length - joint).dot(length.normalized()) / m_unit;
    };
    size_t nearest = shape.bones.size() - 1;
    for (size_t index = 1; index < shape.bones.size(); ++index) {
        nearest = std::abs(measureFromJoint(index)) < std::abs(measureFromJoint(nearest)) ? index : nearest;
    }
    constexpr float blendLength = 4;
    const float fraction = nearest == 0 ? 1 : smoothStep(0.5F + measureFromJoint(nearest) / blendLength);
    std::array influences{std::pair(fraction, shape.bones[nearest]),
                          std::pair(1 - fraction, shape.bones[std::max<size_t>(nearest, 1) - 1])};
    std::ranges::sort(influences, std::greater());

    m_mesh.positions.push_back(position);
    Skin& skin = m_mesh.skin;
    for (const auto& [weight, bone] : influences) {
        if (m_jointByBone[bone] < 0) {
            m_jointByBone[bone] = static_cast<int>(skin.joints.size());
            skin.joints.push_back({bone, m_modelFromBone[bone].inverse()});
        }
        skin.jointIndices.push_back(static_cast<std::uint16_t>(m_jointByBone[bone]));
        skin.weights.push_back(weight);
    }
}

void SkinnedMeshBuilder::appendToModel(std::string name, Model& model) && {
    // Indexed by `MannequinMaterial`.
    const std::array<Material, 3> materials{{{"mannequin_shell", {0.62F, 0.55F, 0.45F, 1}},
                                             {"mannequin_joint", {0.095F, 0.11F, 0.145F, 1}},
                                             {"mannequin_accent", {0.03F, 0.36F, 0.4F, 1}}}};
    for (const auto& [material, indices] : std::views::zip(materials, m_indicesByMaterial)) {
        if (indices.empty()) {
            continue;
        }
        const auto index = std::ranges::find(model.materials, material.name, &Material::name) - model.materials.begin();
        if (index == std::ssize(model.materials)) {
            model.materials.push_back(material);
        }
        m_mesh.parts.push_back({static_cast<std::uint32_t>(m_mesh.indices.size()),
                                static_cast<std::uint32_t>(indices.size()), static_cast<int>(index)});
        m_mesh.indices.insert(m_mesh.indices.end(), indices.begin(), indices.end());
    }
    m_mesh.normals.assign(m_mesh.positions.size(), Vector3f::Zero());
    for (size_t corner = 0; corner < m_mesh.indices.size(); ++corner) {
        const auto getEdge = [&](size_t step) -> Vector3f {
            const std::uint32_t end = m_mesh.indices[corner - corner % 3 + (corner + step) % 3];
            return (m_mesh.positions[end] - m_mesh.positions[m_mesh.indices[corner]]).stableNormalized();
        };
        m_mesh.normals[m_mesh.indices[corner]] += getEdge(1).cross(getEdge(2));
    }
    for (Vector3f& normal : m_mesh.normals) {
        normal = normal.isZero(0) ? Vector3f::UnitY() : normal.stableNormalized();
    }
    if (!m_mesh.indices.empty()) {
        m_mesh.name = std::move(name);
        model.meshes.push_back(std::move(m_mesh));
    }
}

}  // namespace rigtailor::builtin
