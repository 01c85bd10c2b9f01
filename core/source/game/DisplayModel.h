#pragma once

#include "core/source/game/Irises.h"

namespace rigtailor::source {

struct DisplayVariant {
    size_t skin = 0;  ///< As in the engine, the first skin is used if the model has fewer.
    size_t lod = 0;

    bool operator==(const DisplayVariant&) const = default;
};

/// One skin and LOD of a QC or MDL, converted for drawing.
struct DisplayModel {
    mdl::ModelAppearance appearance;  ///< Without `model.meshes`.
    std::shared_ptr<const Model> model;
    Irises irises;
    std::shared_ptr<const Model> collision;  ///< One rigid mesh per solid, on the same skeleton.
};

/// Reads the QC or MDL at `path`, with its materials and its collision model.
Result<DisplayModel> loadDisplayModel(const fs::path& path, bool isCompiled, const DisplayVariant& variant,
                                      ReadContext& context);

/// Returns `display` as one model, with its irises, and with the flexes of `values` as default morph weights.
Model buildExportModel(const DisplayModel& display, const mdl::FlexValues& values);

}  // namespace rigtailor::source
