#pragma once

#include "core/editing/Edit.h"
#include "core/model/Model.h"
#include "core/project/RetargetSettings.h"
#include "core/project/Section.h"
#include "core/source/TrickTuning.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rigtailor {
namespace garment {
struct GarmentSettings;
}
namespace pose {
struct PoseSettings;
}
namespace retarget {
struct PlacementSettings;
}
namespace source {
struct PortSettings;
}
namespace spline {
struct SplineSettings;
}
}  // namespace rigtailor

namespace rigtailor::inline project {

/// Identifies a model within a project. Never reused, even after the model is closed.
using AssetId = int;

/// Bone names by role name.
using RoleNames = std::map<std::string, std::string>;

/// A model's humanoid map. Bones are stored by name, so that the map remains valid after the file is re-exported.
struct StoredMap {
    RoleNames detected;
    RoleNames overrides;  ///< The user's assignments. An empty name leaves the role unassigned.
    std::string profile = "vrm";

    bool operator==(const StoredMap&) const = default;
};

struct PoseTimeline {
    std::string clip;  ///< The clip that the GUI plays under the pose layers. Empty for none.

    static const Schema& getSchema();
};

/// Sections that this version does not define, by name. Saving preserves them.
using UnknownSections = std::map<std::string, SectionStorage>;

struct ProjectModel {
    AssetId id = 0;
    fs::path path;  ///< Absolute. The settings are preserved even if the file is missing.
    BodyGroupSelection bodyGroupSelection;
    /// For the proportion trick: a stock set's ID or an absolute path. If empty, it is detected from the QC's
    /// animations.
    std::string reference;
    source::TrickTuning tuning;
    std::optional<StoredMap> map;
    RetargetSettings retarget;
    Section<pose::PoseSettings> pose;
    Section<PoseTimeline> poseTimeline;
    Section<spline::SplineSettings> spline;
    Section<garment::GarmentSettings> garment;
    Section<source::PortSettings> port;
    Section<retarget::PlacementSettings> placement;
    UnknownSections unknownSections;
    /// Absolute paths. A directory is searched only if the user has granted access: see `TextureGrants`.
    std::vector<fs::path> textureDirectories;
    editing::EditStack edits;
    fs::path skeletonFile;  ///< Absolute. The model that supplies the skeleton of a VMD motion; otherwise empty.

    bool operator==(const ProjectModel&) const = default;
};

/// All state that the user can undo and save. It contains no meshes, so it is cheap to copy.
struct Project {
    std::vector<ProjectModel> models;
    AssetId nextId = 1;
    Section<spline::SplineSettings> spline;  ///< A spline rig that belongs to no model.
    UnknownSections unknownSections;

    /// Returns null if no model has `id`.
    const ProjectModel* find(AssetId id) const;
    ProjectModel* find(AssetId id);

    bool operator==(const Project&) const = default;
};

}  // namespace rigtailor::inline project
