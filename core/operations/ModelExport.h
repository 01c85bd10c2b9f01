#pragma once

#include "core/operations/Context.h"
#include "core/operations/ExportOptions.h"

namespace rigtailor::operations {

/// Fails with `code` unless a model can be written with the extension of `output`.
Status requireModelExtension(const fs::path& output, std::string code);

/// Plans the files for `model` in the format that the extension of `output` selects. `settings` supplies the body group
/// selection and the humanoid map. Adds whatever the files do not contain to `context.dropped`, and raises
/// "export.dropped" and "model.license-restricted".
Result<FilePlan> planModelExport(Context& context, const Model& model, const ProjectModel& settings,
                                 const fs::path& output, const ExportOptions& options);

/// Adds `features` to `context.dropped`, and raises or updates the warning "export.dropped".
void reportDroppedFeatures(Context& context, const FeatureCounts& features, const fs::path& output);

/// Whether `dropped` lists meshes that `ExportOptions::includesAllMeshes` would write.
bool hasOmittedMeshes(const FeatureCounts& dropped);

/// Raises "model.license-restricted" if `metadata` forbids redistribution or modification.
void checkLicense(const ModelMetadata& metadata, const fs::path& modelFile, Diagnostics& diagnostics);

}  // namespace rigtailor::operations
