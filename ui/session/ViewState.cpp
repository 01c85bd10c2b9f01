#include "ui/session/ViewState.h"

#include "core/animation/RootMotion.h"
#include "core/animation/Sampling.h"
#include "core/builtin/Mannequin.h"
#include "core/model/BoneSide.h"
#include "core/model/Skinning.h"

namespace rigtailor::ui {
namespace {

/// Returns the last bone that `clip` translates and whose subtree is at least a third of `skeleton`: usually the hips.
BoneIndex findRootMotionBone(const Skeleton& skeleton, const Clip& clip) {
    std::vector<int> subtreeSizes(skeleton.size(), 1);
    for (BoneIndex bone = skeleton.size() - 1; bone >= 0; --bone) {
        if (const BoneIndex parent = skeleton.bones[bone].parent; parent != noBone) {
            subtreeSizes[parent] += subtreeSizes[bone];
        }
    }
    BoneIndex rootMotionBone = noBone;
    for (const BoneTracks& tracks : clip.bones) {
        const std::vector<Vector3f>& keys = tracks.translation.values;
        const auto isDifferent = [&keys](const Vector3f& key) { return !key.isApprox(keys.front(), 1e-3F); };
        if (3 * subtreeSizes[tracks.bone] >= skeleton.size() && std::ranges::any_of(keys, isDifferent)) {
            rootMotionBone = std::max(rootMotionBone, tracks.bone);
        }
    }
    return rootMotionBone;
}

void cancelRootMotion(const Skeleton& skeleton, const Clip& clip, std::span<Affine3f> modelFromBone) {
    if (const BoneIndex rootMotionBone = findRootMotionBone(skeleton, clip); rootMotionBone != noBone) {
        const Vector3f displacement = modelFromBone[rootMotionBone].translation() -
                                      toModelSpace(skeleton, skeleton.bindPose)[rootMotionBone].translation();
        animation::translateHorizontally(modelFromBone, -displacement, Vector3f::UnitY());
    }
}

}  // namespace

ModelBounds computeModelBounds(const Model& model) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    ModelBounds bounds{computePosedBounds(model, modelFromBone)};
    const std::vector<BoneIndex> mirrorBones = findMirrorBones(model.skeleton);
    Eigen::AlignedBox3f left;
    Eigen::AlignedBox3f right;
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        if (const auto side = parseBoneSide(model.skeleton.bones[bone].name); side && mirrorBones[bone] != noBone) {
            (side->isLeft ? left : right).extend(modelFromBone[bone].translation());
        }
    }
    if (!left.isEmpty() && !right.isEmpty()) {
        const Vector3f facing = Vector3f(left.center() - right.center()).cross(Vector3f::UnitY());
        const int axis = std::abs(facing.x()) > std::abs(facing.z()) ? 0 : 2;
        bounds.facingInModel = Vector3f::Unit(axis) * (facing[axis] < 0 ? -1.0F : 1.0F);
    }
    return bounds;
}

ViewState::ViewState(const Document& document, const Selection& selection, const Playback& playback)
    : m_document(document), m_selection(selection), m_playback(playback) {
    connect(&document, &Document::changed, this, &ViewState::removeClosedModels);
}

void ViewState::setRestPose(RestPoseKind pose) {
    m_restPose = pose;
    emit changed();
}

void ViewState::setInPlace(bool isInPlace) {
    m_isInPlace = isInPlace;
    emit changed();
}

ViewState::MorphWeights ViewState::getMorphWeights(AssetId model) const {
    const auto found = m_cache.find(m_document.getModelPath(model));
    return found == m_cache.end() ? MorphWeights() : found->second.morphWeights;
}

void ViewState::setMorphWeights(AssetId model, MorphWeights weights) {
    m_cache[m_document.getModelPath(model)].morphWeights = std::move(weights);
    emit changed();
}

std::vector<ViewState::MeshKey> ViewState::listMeshKeys(std::span<const Mesh> meshes) {
    std::map<std::string_view, int> countByName;
    std::vector<MeshKey> keys;
    for (const Mesh& mesh : meshes) {
        keys.emplace_back(mesh.name, countByName[mesh.name]++);
    }
    return keys;
}

void ViewState::setMeshesVisible(AssetId model, std::span<const int> meshes, bool isVisible) {
    const std::vector<MeshKey> keys = listMeshKeys(m_document.findModel(model)->meshes);
    CacheEntry& entry = m_cache[m_document.getModelPath(model)];
    for (const int mesh : meshes) {
        entry.visibilityOverrides[keys[mesh]] = isVisible;
    }
    emit changed();
}

std::vector<bool> ViewState::applyVisibilityOverrides(const fs::path& file, std::span<const Mesh> meshes) const {
    std::vector<bool> isVisible;
    for (const Mesh& mesh : meshes) {
        isVisible.push_back(!mesh.isHidden);
    }
    const auto entry = m_cache.find(file);
    if (entry == m_cache.end() || entry->second.visibilityOverrides.empty()) {
        return isVisible;
    }
    const std::map<MeshKey, bool>& overrides = entry->second.visibilityOverrides;
    const std::vector<MeshKey> keys = listMeshKeys(meshes);
    for (size_t mesh = 0; mesh < keys.size(); ++mesh) {
        if (const auto found = overrides.find(keys[mesh]); found != overrides.end()) {
            isVisible[mesh] = found->second;
        }
    }
    return isVisible;
}

std::vector<bool> ViewState::computeVisibleMeshes(AssetId model) const {
    const auto loaded = m_document.findModel(model);
    std::vector<bool> isVisible = applyVisibilityOverrides(m_document.getModelPath(model), loaded->meshes);
    const auto isSelected = computeMeshSelection(*loaded, m_document.project().find(model)->bodyGroupSelection);
    for (size_t mesh = 0; mesh < isVisible.size(); ++mesh) {
        isVisible[mesh] = isVisible[mesh] && isSelected[mesh];
    }
    return isVisible;
}

Pose ViewState::computePose(AssetId model) const {
    const Skeleton& skeleton = getCacheEntry(model).sourceModel->skeleton;
    if (const Clip* clip = m_playback.getClip(model)) {
        CacheEntry& entry = m_cache[m_document.getModelPath(model)];
        if (entry.playedClip != clip) {
            entry.playedClip = clip;
            entry.prepared = std::make_shared<const animation::PreparedClip>(skeleton, *clip);
        }
        Pose sampled(skeleton.size());
        entry.prepared->sample(m_playback.getSeconds(model), sampled);
        return sampled;
    }
    return m_restPose == RestPoseKind::Bind ? skeleton.bindPose : skeleton.nodePose;
}

render::ModelInstance ViewState::createBindInstance(AssetId model) const {
    render::ModelInstance instance{.model = getCacheEntry(model).displayModel};
    instance.visibleMeshes = computeVisibleMeshes(model);
    instance.visibleMeshes.resize(instance.model->meshes.size(), true);  // Adds the mannequin's meshes.
    instance.selectedBone = m_selection.model() == model ? m_selection.bone() : noBone;
    return instance;
}

render::ModelInstance ViewState::createPosedInstance(AssetId model) const {
    render::ModelInstance instance = createBindInstance(model);
    instance.modelFromBone = toModelSpace(instance.model->skeleton, computePose(model));
    const Clip noClip;
    const Clip* clip = m_playback.getClip(model);
    if (m_isInPlace && clip != nullptr) {
        cancelRootMotion(instance.model->skeleton, *clip, instance.modelFromBone);
    }
    const MorphWeights& overrides = getCacheEntry(model).morphWeights;
    for (const Mesh& mesh : instance.model->meshes) {
        const int meshIndex = static_cast<int>(instance.morphWeights.size());
        std::vector<float>& weights = instance.morphWeights.emplace_back(mesh.morphs.size());
        animation::sampleMorphWeights(mesh, meshIndex, clip != nullptr ? *clip : noClip, m_playback.getSeconds(model),
                                      weights);
        for (size_t morph = 0; morph < weights.size(); ++morph) {
            if (const auto found = overrides.find(mesh.morphs[morph].name); found != overrides.end()) {
                weights[morph] = found->second;
            }
        }
    }
    return instance;
}

const ViewState::CacheEntry& ViewState::getCacheEntry(AssetId model) const {
    CacheEntry& entry = m_cache[m_document.getModelPath(model)];
    if (const auto loaded = m_document.findModel(model); entry.sourceModel != loaded) {
        entry.sourceModel = entry.displayModel = loaded;
        entry.playedClip = nullptr;
        if (loaded->meshes.empty()) {
            Model modelWithMesh{.skeleton = loaded->skeleton};
            builtin::addMannequin(modelWithMesh);
            entry.displayModel = std::make_shared<const Model>(std::move(modelWithMesh));
        }
        entry.bounds = computeModelBounds(*entry.displayModel);
    }
    return entry;
}

void ViewState::removeClosedModels() {
    std::erase_if(m_cache, [this](const auto& entry) { return !m_document.hasModelAt(entry.first); });
}

}  // namespace rigtailor::ui
