#pragma once

#include "core/assets/AssetStore.h"
#include "core/pose/PoseStack.h"

namespace rigtailor::operations {

/// Built-in clips, available for any humanoid.
inline constexpr const char* builtInAimClip = "builtin:aim";
inline constexpr const char* builtInReloadClip = "builtin:reload";

/// Caches one model's rig and the clips and files that its pose settings reference.
class PoseLibrary : public pose::PoseSources {
public:
    /// `textureDirectories` are additional texture search directories for prop and ground models.
    PoseLibrary(std::shared_ptr<const Model> model, const humanoid::HumanoidMap& map,
                const BodyGroupSelection& selection, std::vector<fs::path> textureDirectories = {});

    const pose::PoseRig& rig() const { return *m_rig; }
    const std::vector<pose::Socket>& measuredSockets() const { return m_measuredSockets; }

    /// A null `baseClip` selects the rest pose.
    std::shared_ptr<const pose::PoseStack> createStack(pose::PoseSettings settings,
                                                       std::shared_ptr<const pose::PlayableClip> baseClip = {});

    /// `name` is a clip name, a clip index or a built-in clip ID.
    Result<std::shared_ptr<const pose::PlayableClip>> loadClip(const std::string& name) override;
    Result<std::shared_ptr<const pose::PropModel>> loadProp(const std::string& name) override;
    Result<std::shared_ptr<const pose::GroundMesh>> loadGround(const std::string& file) override;

    /// Returns the lookup key of the clip at `index`: its name, or the index if the name is ambiguous.
    std::string getClipKey(size_t index) const;

    /// Loads and caches a prop or ground `file`.
    Result<std::shared_ptr<const Asset>> loadAsset(const std::string& file);

    /// The files that were requested, including missing ones, and their dependencies.
    const std::set<fs::path>& sourcePaths() const { return m_sourcePaths; }

private:
    std::shared_ptr<const pose::PoseRig> m_rig;
    std::vector<pose::Socket> m_measuredSockets;
    std::vector<fs::path> m_textureDirectories;
    std::map<size_t, std::shared_ptr<const pose::PlayableClip>> m_clips;
    std::map<std::string, std::shared_ptr<const pose::PlayableClip>> m_builtInClips;
    std::map<std::string, std::shared_ptr<const Asset>> m_assets;
    std::set<fs::path> m_sourcePaths;
    std::map<std::string, std::shared_ptr<const pose::PropModel>> m_props;
    std::map<std::string, std::shared_ptr<const pose::GroundMesh>> m_grounds;
};

}  // namespace rigtailor::operations
