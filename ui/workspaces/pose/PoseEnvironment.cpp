#include "ui/workspaces/pose/PoseEnvironment.h"

#include "core/model/ModelSubset.h"
#include "core/model/Skinning.h"

namespace rigtailor::ui::workspaces {
namespace {

constexpr int tilesPerSide = 3;
constexpr int maxTreadsPerSide = 24;

Model createRigidCopy(const Model& source) {
    Model copy = keepSelectedMeshes({.meshes = source.meshes,
                                     .bodyGroups = source.bodyGroups,
                                     .materials = source.materials,
                                     .textures = source.textures},
                                    {});
    const std::vector<Affine3f> modelFromBone = toModelSpace(source.skeleton, source.skeleton.bindPose);
    for (Mesh& mesh : copy.meshes) {
        const size_t count = mesh.positions.size();
        std::vector<Vector3f> positions(count);
        std::vector<Vector3f> normals(count);
        skinMesh(mesh, computeJointMatrices(mesh.skin, modelFromBone), {}, positions, normals);
        mesh.skin = {{{0}}, 1, std::vector<std::uint16_t>(count, 0), std::vector<float>(count, 1), true};
        mesh.positions = std::move(positions);
        mesh.normals = std::move(normals);
        mesh.morphs.clear();
    }
    copy.skeleton.add({"prop"}, {});
    return copy;
}

void addQuad(Mesh& mesh, const std::array<Vector3f, 4>& corners) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    const Vector3f normal = (corners[1] - corners[0]).cross(corners[3] - corners[0]).stableNormalized();
    mesh.positions.append_range(corners);
    mesh.normals.insert(mesh.normals.end(), 4, normal.isZero() ? Vector3f::UnitY() : normal);
    mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
}

/// Creates a checkered patch of a plane or stairs around `center`, snapped to whole tiles to appear stationary.
Model createGroundTiles(const pose::Ground& ground, const Vector3f& center, float halfExtent) {
    const std::optional<pose::StepSettings>& steps = ground.settings.steps;
    const Vector3f across = Vector3f::UnitY().cross(ground.stairDirection);
    const float width = 2 * halfExtent / (2 * tilesPerSide + 1);
    const float depth = steps ? steps->run : width;
    const Vector3f origin = steps ? ground.settings.point : Vector3f::Zero().eval();
    const int rows = std::clamp(static_cast<int>(std::lround(halfExtent / depth - 0.5F)), 1, maxTreadsPerSide);
    const auto middleRow = static_cast<int>(std::lround((center - origin).dot(ground.stairDirection) / depth));
    const auto middleColumn = static_cast<int>(std::lround((center - origin).dot(across) / width));
    Model model{.meshes = std::vector<Mesh>(2),
                .materials = {{.name = "light", .baseColor = {0.2F, 0.24F, 0.2F, 1}, .isDoubleSided = true},
                              {.name = "dark", .baseColor = {0.15F, 0.185F, 0.15F, 1}, .isDoubleSided = true}}};
    for (int row = middleRow - rows; row <= middleRow + rows; ++row) {
        for (int column = middleColumn - tilesPerSide; column <= middleColumn + tilesPerSide; ++column) {
            const Vector3f middle = origin + static_cast<float>(row) * depth * ground.stairDirection +
                                    static_cast<float>(column) * width * across;
            const auto getCorner = [&](float forward, float lateral) {
                Vector3f point = middle + forward / 2 * depth * ground.stairDirection + lateral / 2 * width * across;
                point.y() = ground.castRay(steps ? middle : point)->height;
                return point;
            };
            Mesh& mesh = model.meshes[(row + column) % 2 == 0 ? 0 : 1];
            const std::array quad{getCorner(-1, -1), getCorner(1, -1), getCorner(1, 1), getCorner(-1, 1)};
            addQuad(mesh, quad);
            if (steps) {
                const Vector3f drop = steps->rise * Vector3f::UnitY();
                addQuad(mesh, {quad[0] - drop, quad[0], quad[3], quad[3] - drop});
            }
        }
    }
    for (int index = 0; index < 2; ++index) {
        model.meshes[index].parts = {{0, static_cast<std::uint32_t>(model.meshes[index].indices.size()), index}};
    }
    return model;
}

}  // namespace

float getGroundHalfExtent(const pose::PoseRig& rig) {
    return 0.7F * rig.size;
}

render::ModelInstance PoseEnvironment::createRigidInstance(const std::shared_ptr<const Model>& model,
                                                           const Affine3f& transform) {
    std::shared_ptr<const Model>& copy = m_rigidCopies[model];
    if (!copy) {
        copy = std::make_shared<const Model>(createRigidCopy(*model));
    }
    return {.model = copy, .modelFromBone = {transform}, .boneStyles = {{.isHidden = true}}};
}

std::vector<render::ModelInstance> PoseEnvironment::createInstances(PosedModel& model) {
    std::erase_if(m_rigidCopies, [](const auto& entry) { return entry.first.use_count() == 1; });
    const pose::PoseStack& stack = model.stack();
    pose::PosePlayer& player = model.player();
    std::vector<render::ModelInstance> instances;
    if (stack.attachedProp) {
        instances.push_back(createRigidInstance(stack.attachedProp->source->model, player.getPropTransform()));
    }
    for (const pose::AttachedProp& prop : stack.socketProps) {
        instances.push_back(createRigidInstance(prop.source->model, player.pose().getAnchorTransform(prop.anchor)));
    }
    if (stack.feet && stack.feet->ground.mesh) {
        const pose::GroundSettings& ground = stack.feet->ground.settings;
        instances.push_back(createRigidInstance((*model.library().loadAsset(ground.mesh))->model,
                                                Affine3f(Eigen::Translation3f(ground.point))));
    } else if (stack.feet) {
        const Vector3f center = player.pose().getPosition(stack.feet->pelvis);
        Model tiles = createGroundTiles(stack.feet->ground, center, getGroundHalfExtent(model.rig()));
        if (!m_tiles || m_tiles->meshes[0].positions != tiles.meshes[0].positions) {
            m_tiles = std::make_shared<const Model>(std::move(tiles));
        }
        instances.push_back({.model = m_tiles});
    }
    return instances;
}

}  // namespace rigtailor::ui::workspaces
