#include "ui/render/Scene.h"

#include "ui/render/PosedMesh.h"

#include <algorithm>

namespace rigtailor::render {
namespace {

void discardMismatchedOverrides(MeshOverrides& overrides, const Mesh& mesh) {
    for (VertexValues* values : {&overrides.positions, &overrides.normals, &overrides.colors}) {
        if (*values && (*values)->size() != mesh.positions.size()) {
            values->reset();
        }
    }
    if (overrides.boneFromMesh.size() != mesh.skin.joints.size()) {
        overrides.boneFromMesh.clear();
    }
}

void fillDefaults(ModelInstance& instance, const ModelShape& shape) {
    const Model& model = *instance.model;
    if (instance.modelFromBone.size() != model.skeleton.bones.size()) {
        instance.modelFromBone = shape.modelFromBindBone;
    }
    if (instance.visibleMeshes.size() != model.meshes.size()) {
        instance.visibleMeshes = computeMeshVisibility(model);
    }
    instance.morphWeights.resize(model.meshes.size());
    instance.meshOverrides.resize(model.meshes.size());
    for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        discardMismatchedOverrides(instance.meshOverrides[mesh], model.meshes[mesh]);
        const std::vector<Morph>& morphs = model.meshes[mesh].morphs;
        std::vector<float>& weights = instance.morphWeights[mesh];
        while (weights.size() < morphs.size()) {
            weights.push_back(morphs[weights.size()].defaultWeight);
        }
        weights.resize(morphs.size());
    }
    instance.boneStyles.resize(model.skeleton.bones.size());
    if (instance.selectedBone < 0 || instance.selectedBone >= model.skeleton.size()) {
        instance.selectedBone = noBone;
    }
}

void extendFiniteBounds(AlignedBox3f& box, const AlignedBox3f& part) {
    if (!part.isEmpty() && part.sizes().allFinite()) {
        box.extend(part);
    }
}

/// Returns the bounds of `instance`. Helper bones, such as distant IK targets, are used only as a fallback.
AlignedBox3f computeInstanceBounds(const ModelInstance& instance, const ModelShape& shape) {
    AlignedBox3f body;
    for (size_t mesh = 0; mesh < instance.model->meshes.size(); ++mesh) {
        if (!instance.visibleMeshes[mesh]) {
            continue;
        }
        if (const VertexValues& positions = instance.meshOverrides[mesh].positions;
            positions && instance.model->meshes[mesh].skin.joints.empty()) {
            for (const Vector3f& position : *positions) {
                extendFiniteBounds(body, AlignedBox3f((instance.worldFromModel * position).eval()));
            }
            continue;
        }
        const std::vector<Affine3f> worldFromMesh = computeSkinningMatrices(instance, mesh);
        for (size_t joint = 0; joint < worldFromMesh.size(); ++joint) {
            if (const AlignedBox3f& box = shape.jointBounds[mesh][joint]; !box.isEmpty()) {
                extendFiniteBounds(body, box.transformed(worldFromMesh[joint]));
            }
        }
    }
    const bool hasMesh = !body.isEmpty();
    AlignedBox3f helpers;
    for (size_t bone = 0; bone < shape.bones.size(); ++bone) {
        const Affine3f worldFromBone = instance.worldFromModel * instance.modelFromBone[bone];
        AlignedBox3f box(worldFromBone.translation().eval());
        if (!hasMesh) {
            box.extend(worldFromBone * shape.bones[bone].tailInBone);
        }
        extendFiniteBounds(shape.bones[bone].isHelper ? helpers : body, box);
    }
    return body.isEmpty() ? helpers : body;
}

/// Translates `rest` to follow `posed`. Motion capture rigs are often bound with the hips at the origin, half below the
/// floor, and have large root motion.
AlignedBox3f applyRootMotionToBounds(AlignedBox3f rest, const AlignedBox3f& posed) {
    if (rest.isEmpty() || posed.isEmpty()) {
        return rest;
    }
    Vector3f translation = posed.center() - rest.center();
    translation.y() = 0;
    const float deadZone = 0.12F * rest.diagonal().norm();
    translation = translation.normalized() * std::max(translation.norm() - deadZone, 0.0F);
    translation.y() = std::max(std::min(posed.min().y(), 0.0F) - rest.min().y(), 0.0F);
    return rest.translate(translation);
}

}  // namespace

void Scene::setDrawList(DrawList list) {
    m_list = std::move(list);
    m_shapes.evictExpiredEntries();
    m_segments.clear();
    m_restBounds.clear();
    m_bounds.setEmpty();
    for (size_t index = 0; index < m_list.instances.size(); ++index) {
        ModelInstance& instance = m_list.instances[index];
        if (!instance.model) {
            instance.model = std::make_shared<Model>();
        }
        const ModelShape& shape = m_shapes.getOrCreate(instance.model);
        fillDefaults(instance, shape);
        addSegments(static_cast<int>(index), shape);
        const AlignedBox3f posed = computeInstanceBounds(instance, shape);
        const ModelInstance rest{.model = instance.model,
                                 .modelFromBone = shape.modelFromBindBone,
                                 .worldFromModel = instance.worldFromModel,
                                 .visibleMeshes = instance.visibleMeshes,
                                 .meshOverrides = std::vector<MeshOverrides>(instance.meshOverrides.size())};
        m_bounds.extend(posed);
        m_restBounds.push_back(applyRootMotionToBounds(computeInstanceBounds(rest, shape), posed));
    }
    for (const Handle& handle : m_list.handles) {
        if (handle.isFramed || m_list.instances.empty()) {
            extendFiniteBounds(m_bounds, AlignedBox3f(handle.worldFromHandle.translation().eval()));
        }
    }
    if (m_list.instances.empty()) {
        for (const Polyline& line : m_list.lines) {
            for (const Vector3f& point : line.pointsInWorld) {
                extendFiniteBounds(m_bounds, AlignedBox3f(point));
            }
        }
    }
}

void Scene::addSegments(int index, const ModelShape& shape) {
    const ModelInstance& instance = m_list.instances[index];
    const Skeleton& skeleton = instance.model->skeleton;
    const float maxRadius = 0.011F * shape.skeletonSize * instance.worldFromModel.linear().col(0).norm();
    const auto addSegment = [&](BoneIndex bone, const Vector3f& tailInModel, bool isTapered, bool leadsToHelper) {
        const Vector3f head = instance.worldFromModel * instance.modelFromBone[bone].translation();
        const Vector3f tail = instance.worldFromModel * tailInModel;
        const BoneStyle& style = instance.boneStyles[bone];
        if (!style.isHidden && head.allFinite() && tail.allFinite()) {
            const float radius = isTapered ? std::min(0.11F * (tail - head).norm(), maxRadius) : 0;
            const bool isDimmed = style.isDimmed || (leadsToHelper && !style.color.isValid());
            m_segments.push_back({{index, bone}, head, tail, radius, isDimmed, shape.bones[bone].side});
        }
    };
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneShape& boneShape = shape.bones[bone];
        if (!boneShape.extendsToChildren) {
            addSegment(bone, instance.modelFromBone[bone] * boneShape.tailInBone, true, boneShape.isHelper);
        }
        const BoneIndex parent = skeleton.bones[bone].parent;
        if (parent == noBone || !skeleton.bones[parent].isJoint) {
            continue;
        }
        const bool isTapered = shape.bones[parent].extendsToChildren && !boneShape.isHelper;
        if (isTapered || !instance.boneStyles[bone].isHidden) {
            addSegment(parent, instance.modelFromBone[bone].translation(), isTapered, boneShape.isHelper);
        }
    }
}

AlignedBox3f Scene::getRestBounds() const {
    AlignedBox3f combined;
    for (const AlignedBox3f& box : m_restBounds) {
        combined.extend(box);
    }
    return combined;
}

AlignedBox3f Scene::computeSelectionBounds() const {
    AlignedBox3f box;
    for (const BoneSegment& segment : m_segments) {
        if (segment.owner.bone == m_list.instances[segment.owner.instance].selectedBone) {
            // The margin keeps the adjacent geometry in view.
            const float margin = std::max(0.3F * (segment.tailInWorld - segment.headInWorld).norm(),
                                          0.03F * m_restBounds[segment.owner.instance].diagonal().norm());
            for (const Vector3f& end : {segment.headInWorld, segment.tailInWorld}) {
                extendFiniteBounds(box, {end - Vector3f::Constant(margin), end + Vector3f::Constant(margin)});
            }
        }
    }
    return box;
}

}  // namespace rigtailor::render
