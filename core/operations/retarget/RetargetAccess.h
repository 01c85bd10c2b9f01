#pragma once

#include "core/assets/AssetStore.h"
#include "core/project/Project.h"
#include "core/retarget/RetargetRig.h"

/// Converts project settings to the inputs of core/retarget.
namespace rigtailor::operations {

/// Returns null if `project` has no such model.
const ProjectModel* findRetargetSource(const Project& project);
const ProjectModel* findRetargetTarget(const Project& project);

/// The hint appended to an incomplete-map error. Use `None` if the panel has a button that opens the map.
enum class MapHint { GuiAndCli, None };

/// Prepares the rig with its effective map, `extraOverrides` and reference pose. Loads uncached files into `assets`.
/// Fails with "map.missing" or "map.not-humanoid" if the map is incomplete.
Result<std::shared_ptr<const retarget::RetargetRig>> prepareProjectRig(const ProjectModel& settings, AssetStore& assets,
                                                                       const JobControl& job = {},
                                                                       const RoleNames& extraOverrides = {},
                                                                       MapHint hint = MapHint::GuiAndCli);

/// Parses `text` as "bind", "node", "CLIP@FRAME" or a file path.
ReferencePoseSelection parseReferencePose(std::string_view text, const fs::path& workingDirectory);
std::string formatReferencePose(const ReferencePoseSelection& selection);

/// Returns the distinct indices of `names`, or all indices if it is empty. Fails if `model` has no clips.
Result<std::vector<size_t>> selectClips(const Model& model, std::span<const std::string> names, const fs::path& file);

}  // namespace rigtailor::operations
