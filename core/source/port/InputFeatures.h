#pragma once

#include "core/formats/mdl/JiggleRule.h"
#include "core/formats/mdl/ModelAppearance.h"
#include "core/formats/vrd/HelperBone.h"
#include "core/source/port/materials/PortMaterials.h"

namespace rigtailor::source {

/// The parts of a QC or an MDL that `Model` has no fields for. Indices refer to the `Model`.
struct InputFeatures {
    std::string surfaceProperty = "flesh";
    std::vector<mdl::JiggleRule> jiggleRules;
    std::vector<vrd::HelperBone> helpers;
    std::vector<mdl::Eyeball> eyeballs;
    std::vector<MaterialReplacements> skins;  ///< After skin 0.
    std::vector<double> lodDistances;         ///< After level 0.

    /// Multiplies every length by `factor`.
    void scaleLengths(double factor);
};

/// Reads the features of `file`, from which `model` was loaded, in the Source units of `model` after its edits. Adds
/// the file's flex controllers to `model` as expressions, and its levels of detail as hidden meshes. The result is
/// empty for other formats.
Result<InputFeatures> readInputFeatures(const fs::path& file, Model& model, PortReport& report, ReadContext& context);

}  // namespace rigtailor::source
