#pragma once

#include "core/formats/mdl/MdlFile.h"
#include "core/source/compiler/QcDescription.h"

#include <optional>
#include <span>

namespace rigtailor::source {

enum class ModelKind {
    Body,
    FirstPersonArms,   ///< Recognized by `$modelname`.
    AnimationLibrary,  ///< Sequences without a mesh, for other models to include.
};

ModelKind classifyModel(const QcDescription& qc);
ModelKind classifyModel(const mdl::MdlFile& mdl);

/// Returns a note that says why the model in `file` is not compared with a stock skeleton. Returns `std::nullopt` for
/// a body, and for arms whose `includedModels` select the built-in arms skeleton.
std::optional<Diagnostic> describeNonBodyModel(ModelKind kind, std::span<const QcIncludedModel> includedModels,
                                               const fs::path& file);

}  // namespace rigtailor::source
