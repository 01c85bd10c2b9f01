#include "core/operations/garment/GarmentSetup.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/mhclo/MhcloReader.h"
#include "core/garment/BindingDiagnostics.h"
#include "core/model/Skinning.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::operations {
namespace {

using namespace garment;

bool isMakeHumanGarment(const SetupModel& model) {
    return model.asset->model->format == FileFormat::Mhclo && model.section.role != GarmentRole::Unused;
}

/// Returns the longest bounding-box side of `model`, or 0 if it cannot be a body.
float computeBodySize(const Model& model, bool allowsUnskinned) {
    const auto isSkinned = [](const Mesh& mesh) { return !mesh.skin.joints.empty() && !mesh.skin.isRigid; };
    const auto hasSetting = [](const Mesh& mesh) { return mesh.properties.contains("rigid"); };
    if (model.meshes.empty() || model.format == FileFormat::Mhclo || std::ranges::all_of(model.meshes, hasSetting) ||
        (!allowsUnskinned && std::ranges::none_of(model.meshes, isSkinned))) {
        return 0;
    }
    return computePosedBounds(model, toModelSpace(model.skeleton, model.skeleton.bindPose)).sizes().maxCoeff();
}

size_t countModelVertices(const Model& model) {
    size_t total = 0;
    for (const Mesh& mesh : model.meshes) {
        total += mesh.positions.size();
    }
    return total;
}

/// Returns the index of the largest model, or of one of similar size with morphs or clips; else `models.size()`.
size_t selectBodyIndex(const std::vector<SetupModel>& models, const std::vector<float>& sizes) {
    size_t best = models.size();
    std::pair bestRank(false, 0.0F);
    for (size_t index = 0; index < models.size(); ++index) {
        const Model& model = *models[index].asset->model;
        const auto hasMorphs = [](const Mesh& mesh) { return !mesh.morphs.empty(); };
        const bool isAnimated = !model.clips.empty() || std::ranges::any_of(model.meshes, hasMorphs);
        const std::pair rank(isAnimated && sizes[index] > 0.75F * std::ranges::max(sizes), sizes[index]);
        if (rank > bestRank) {
            best = index;
            bestRank = rank;
        }
    }
    return best;
}

std::vector<GarmentRole> resolveGarmentRoles(const std::vector<SetupModel>& models) {
    using enum GarmentRole;
    const bool needsBaseMesh = std::ranges::any_of(models, isMakeHumanGarment);
    const auto computeSizes = [&](bool allowsUnskinned) {
        std::vector<float> sizes;
        for (const SetupModel& model : models) {
            const bool isCandidate = model.section.role == Automatic || model.section.role == Body;
            sizes.push_back(isCandidate ? computeBodySize(*model.asset->model, allowsUnskinned) : 0);
        }
        return sizes;
    };
    std::vector<float> sizes = computeSizes(needsBaseMesh);
    const auto getRole = [](const SetupModel& model) { return model.section.role; };
    size_t body = std::ranges::find(models, GarmentRole::Body, getRole) - models.begin();
    if (body == models.size()) {
        if (models.size() > 1 && std::ranges::max(sizes) == 0) {
            sizes = computeSizes(true);
        }
        body = selectBodyIndex(models, sizes);
    }
    std::vector<GarmentRole> roles;
    for (size_t index = 0; index < models.size(); ++index) {
        const Model& model = *models[index].asset->model;
        const bool isAnotherBody =
            body < models.size() && (sizes[index] > 0.92F * sizes[body] ||
                                     countModelVertices(model) == countModelVertices(*models[body].asset->model));
        const GarmentRole otherRole = isAnotherBody || model.meshes.empty() ? Unused : Garment;
        const GarmentRole detectedRole = index == body ? Body : otherRole;
        roles.push_back(getRole(models[index]) == Automatic ? detectedRole : getRole(models[index]));
    }
    return roles;
}

Result<BodyMesh> loadBodyMesh(const SetupModel& body, bool isBaseMesh, ReadContext& readContext) {
    const SourceLocation location{body.asset->path};
    if (!isBaseMesh) {
        return prepareBody(*body.asset->model, body.settings.bodyGroupSelection, location, readContext.diagnostics);
    }
    RT_TRY(const Model model, mhclo::readMakeHumanBody(location.file, readContext));
    return prepareBody(model, {}, location, readContext.diagnostics);
}

Result<GarmentFile> loadGarmentFile(const SetupModel& garment, ReadContext& readContext) {
    if (!isMakeHumanGarment(garment)) {
        return GarmentFile{garment.asset->path, garment.asset->model, garment.settings.bodyGroupSelection};
    }
    // `Asset` does not store the binding, so reread the file. Its diagnostics were already reported.
    FileSource files;
    files.setTextureDirectories(garment.asset->textureDirectories);
    Diagnostics ignoredDiagnostics;
    ReadContext rereadContext{files, ignoredDiagnostics, readContext.job};
    RT_TRY(mhclo::MhcloGarment mhclo, mhclo::readMhclo(garment.asset->path, rereadContext));
    return GarmentFile{
        garment.asset->path, std::make_shared<const Model>(std::move(mhclo.model)), {}, std::move(mhclo.binding)};
}

void reportStaleEdits(const GarmentSetup& setup, const GarmentBinding& binding, Diagnostics& diagnostics) {
    for (size_t file = 0; file < setup.garments.size(); ++file) {
        for (const auto& entry : setup.garments[file].section.edits) {
            const auto isEdited = [&](const auto& item) { return item.file == file && item.key == entry.first; };
            if (std::ranges::none_of(binding.objects, isEdited)) {
                diagnostics.push_back(
                    makeWarning("garment.stale-edits", {binding.files[file]},
                                "The project has settings for '{}', which the garment no longer has. They apply again "
                                "if the object gets that name back.",
                                entry.first));
            }
        }
    }
}

}  // namespace

std::vector<GarmentEdits> GarmentSetup::collectEdits() const {
    const auto getEdits = [](const SetupModel& model) { return model.section.edits; };
    return garments | std::views::transform(getEdits) | std::ranges::to<std::vector>();
}

Result<GarmentSettings> getGarmentSettings(const ProjectModel& model) {
    Result<GarmentSettings> settings = model.garment.get();
    if (!settings) {
        return makeError(settings.error().code, {model.path},
                         "The project's garment settings for this model are malformed. {}", settings.error().message);
    }
    for (const auto& [key, edits] : settings->edits) {
        RT_CHECK(validateRigidValue(edits.rigid));
    }
    return settings;
}

Result<GarmentSetup>
resolveGarmentSetup(const Project& project,
                    const std::function<std::shared_ptr<const Asset>(const ProjectModel&)>& getAsset) {
    std::vector<SetupModel> models;
    for (const ProjectModel& model : project.models) {
        RT_TRY(GarmentSettings section, getGarmentSettings(model));
        if (auto asset = section.role == GarmentRole::Unused ? nullptr : getAsset(model)) {
            models.push_back({model, std::move(asset), std::move(section)});
        }
    }
    const std::vector<GarmentRole> roles = resolveGarmentRoles(models);
    GarmentSetup setup;
    for (size_t index = 0; index < models.size(); ++index) {
        if (roles[index] == GarmentRole::Garment) {
            setup.garments.push_back(std::move(models[index]));
        } else if (roles[index] != GarmentRole::Unused) {
            (roles[index] == GarmentRole::Body ? setup.body : setup.target) = std::move(models[index]);
        } else if (!models[index].asset->model->meshes.empty()) {
            setup.otherBodies.push_back(models[index].asset->path);
        }
    }
    return setup;
}

Result<BoundGarmentSetup> bindGarmentSetup(const GarmentSetup& setup, Diagnostics& diagnostics, const JobControl& job) {
    if (!setup.body || setup.garments.empty()) {
        return makeError("garment.no-cast", {},
                         "There is no {}. Pass a body and a garment, or open them in the project and assign their "
                         "roles with garment.set_role.",
                         setup.body ? "garment" : "body");
    }
    FileSource files;
    ReadContext readContext{files, diagnostics, job.createSubrange(0, 0.1)};
    const bool isBaseMesh = std::ranges::any_of(setup.garments, isMakeHumanGarment);
    Result<BodyMesh> prepared = loadBodyMesh(*setup.body, isBaseMesh, readContext);
    if (!prepared) {
        Diagnostic error = prepared.error();
        if (error.code == "mhclo.other-body") {
            const auto garment = std::ranges::find_if(setup.garments, isMakeHumanGarment);
            error.message += std::format(" Or omit {}.", formatPath(garment->asset->path.filename()));
        }
        return error;
    }
    const auto body = std::make_shared<const BodyMesh>(*std::move(prepared));
    if (!body->hasSkin() && !isBaseMesh) {
        diagnostics.push_back(makeWarning("garment.body-without-skin", {setup.body->asset->path},
                                          "The body has no skin weights, so the garment gets none and cannot be "
                                          "animated. Export the body with its armature, as GLB or FBX."));
    }
    std::shared_ptr<const BodyMesh> bodyMesh = body;
    if (setup.target) {
        RT_TRY(const BodyMesh other, loadBodyMesh(*setup.target, isBaseMesh, readContext));
        RT_TRY(BodyMesh reshaped, reshapeBody(*body, other, {setup.target->asset->path}));
        bodyMesh = std::make_shared<const BodyMesh>(std::move(reshaped));
        addTargetDiagnostics(*body, other, {setup.target->asset->path}, diagnostics);
    }
    std::vector<GarmentFile> garments;
    for (const SetupModel& garment : setup.garments) {
        RT_TRY(garments.emplace_back(), loadGarmentFile(garment, readContext));
    }
    RT_TRY(GarmentBinding binding, bindGarments(body, garments, diagnostics, job.createSubrange(0.1, 1)));
    reportStaleEdits(setup, binding, diagnostics);
    return BoundGarmentSetup{std::move(binding), std::move(bodyMesh)};
}

Result<std::vector<SetupModel*>> findGarmentsWithObject(std::span<SetupModel> garments, const std::string& key) {
    std::vector<SetupModel*> found;
    std::vector<std::string> keys;
    for (SetupModel& garment : garments) {
        for (auto& [mesh, meshKey] : findGarmentMeshes(*garment.asset->model, garment.settings.bodyGroupSelection)) {
            if (meshKey == key) {
                found.push_back(&garment);
            }
            keys.push_back(std::move(meshKey));
        }
    }
    if (found.empty()) {
        return makeError("garment.unknown-object", {}, "The garment has no object '{}'. It has {}.", key,
                         keys.empty() ? "none" : formatList(keys, 12));
    }
    return found;
}

}  // namespace rigtailor::operations
