#pragma once

#include "core/assets/Asset.h"
#include "core/garment/GarmentSettings.h"
#include "core/project/Project.h"

#include <functional>

namespace rigtailor::operations {

struct SetupModel {
    ProjectModel settings;
    std::shared_ptr<const Asset> asset;
    garment::GarmentSettings section;
};

/// The body, optional target body and garments of a fit.
struct GarmentSetup {
    std::optional<SetupModel> body;
    std::optional<SetupModel> target;  ///< An alternative body with the same topology.
    std::vector<SetupModel> garments;
    std::vector<fs::path> otherBodies;  ///< Automatic-role models excluded as additional bodies.

    std::vector<garment::GarmentEdits> collectEdits() const;
};

/// Fails if the project file has invalid garment settings for `model`.
Result<garment::GarmentSettings> getGarmentSettings(const ProjectModel& model);

/// Resolves automatic roles: the largest skinned model is the body, other models of similar size or equal vertex count
/// are excluded, and the rest are garments. Models for which `getAsset` returns null are skipped.
Result<GarmentSetup>
resolveGarmentSetup(const Project& project,
                    const std::function<std::shared_ptr<const Asset>(const ProjectModel&)>& getAsset);

struct BoundGarmentSetup {
    garment::GarmentBinding binding;
    std::shared_ptr<const garment::BodyMesh> bodyMesh;  ///< The target body if set, else the base body.
};

/// Binds the garments to the body: the most expensive step besides inpainting. Fails with "garment.no-cast" if `setup`
/// has no body or no garment.
Result<BoundGarmentSetup> bindGarmentSetup(const GarmentSetup& setup, Diagnostics& diagnostics, const JobControl& job);

/// Returns the `garments` that contain the object `key`. Fails with "garment.unknown-object", listing the valid keys.
Result<std::vector<SetupModel*>> findGarmentsWithObject(std::span<SetupModel> garments, const std::string& key);

/// Resolves penetration of `groupName`, or of all penetrating parts if it is empty, by editing `setup`. A penetrating
/// part is restored to its authored depth; any other is moved outside the skin. Warns about residual penetration.
/// Returns the names of the modified groups.
Result<std::vector<std::string>> resolvePenetrations(const BoundGarmentSetup& bound, const std::string& groupName,
                                                     GarmentSetup& setup, Diagnostics& diagnostics,
                                                     const JobControl& job);

/// Resets the adjustment of `groupName`, or of all groups if it is empty. Returns the names of the modified groups.
Result<std::vector<std::string>> resetPartAdjustments(const garment::GarmentBinding& binding,
                                                      const std::string& groupName, GarmentSetup& setup);

}  // namespace rigtailor::operations
