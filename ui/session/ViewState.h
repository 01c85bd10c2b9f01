#pragma once

#include "core/animation/PreparedClip.h"
#include "ui/render/DrawList.h"
#include "ui/render/ViewOptions.h"
#include "ui/session/Playback.h"

namespace rigtailor::ui {

enum class RestPoseKind { Bind, Node };

/// A model's bounding box and facing direction in the bind pose.
struct ModelBounds {
    Eigen::AlignedBox3f boundsInModel;
    Vector3f facingInModel = Vector3f::UnitZ();  ///< A horizontal axis, derived from left and right bones.
};

ModelBounds computeModelBounds(const Model& model);

/// The display state of the open models: the view options and a posed instance per model.
class ViewState : public QObject {
    Q_OBJECT
public:
    ViewState(const Document& document, const Selection& selection, const Playback& playback);

    const render::ViewOptions& options() const { return m_options; }
    template <class Value>
    void setOption(Value render::ViewOptions::* option, const Value& value) {
        m_options.*option = value;
        emit changed();
    }

    /// The pose displayed when no clip is selected.
    RestPoseKind restPose() const { return m_restPose; }
    void setRestPose(RestPoseKind pose);

    /// Whether horizontal root motion is removed during playback.
    bool isInPlace() const { return m_isInPlace; }
    void setInPlace(bool isInPlace);

    /// User-set weights by morph name. They override the file's and the clip's weights.
    using MorphWeights = std::map<std::string, float>;
    MorphWeights getMorphWeights(AssetId model) const;
    void setMorphWeights(AssetId model, MorphWeights weights);

    /// Overrides `Mesh::isHidden` in the viewport for `meshes`, which index the loaded `model`.
    void setMeshesVisible(AssetId model, std::span<const int> meshes, bool isVisible);
    /// Returns whether each of `meshes`, which come from `file`, is visible by its override or else by its own flag.
    std::vector<bool> applyVisibilityOverrides(const fs::path& file, std::span<const Mesh> meshes) const;
    /// Returns whether each mesh of the loaded `model` is drawn, given its body groups and visibility overrides.
    std::vector<bool> computeVisibleMeshes(AssetId model) const;

    /// Returns the current pose of `model`. This and the following functions require that `model` is loaded.
    Pose computePose(AssetId model) const;
    ModelBounds getBounds(AssetId model) const { return getCacheEntry(model).bounds; }

    /// Returns `model` in the bind pose, with its submodel and bone selection; the mannequin if it has no meshes.
    render::ModelInstance createBindInstance(AssetId model) const;
    /// Like `createBindInstance`, but posed at the current playback time.
    render::ModelInstance createPosedInstance(AssetId model) const;

signals:
    void changed();

private:
    /// A mesh name and the number of preceding meshes with that name.
    using MeshKey = std::pair<std::string, int>;

    struct CacheEntry {
        std::shared_ptr<const Model> sourceModel;
        std::shared_ptr<const Model> displayModel;
        ModelBounds bounds;
        MorphWeights morphWeights;
        std::map<MeshKey, bool> visibilityOverrides;
        const Clip* playedClip = nullptr;  ///< The clip of `sourceModel` that `prepared` was built from.
        std::shared_ptr<const animation::PreparedClip> prepared;
    };

    static std::vector<MeshKey> listMeshKeys(std::span<const Mesh> meshes);
    const CacheEntry& getCacheEntry(AssetId model) const;
    void removeClosedModels();

    const Document& m_document;
    const Selection& m_selection;
    const Playback& m_playback;
    render::ViewOptions m_options;
    RestPoseKind m_restPose = RestPoseKind::Bind;
    bool m_isInPlace = false;
    mutable std::map<fs::path, CacheEntry> m_cache;
};

}  // namespace rigtailor::ui
