#pragma once

#include "core/formats/studio/StudioSkeleton.h"
#include "core/model/Model.h"

namespace rigtailor::source {

/// Marks a `Model` whose Source file has Y as its up axis, so that `toModel` did not rotate it.
struct YUpSourceData : FormatData {};

/// Maps model space to the coordinates that the model's file uses.
struct DisplaySpace {
    Eigen::Matrix3f displayFromModel = Eigen::Matrix3f::Identity();
    float unitsPerMeter = 1;
    bool isSource = false;  ///< Source units and the file's axes, instead of meters and Y up.
};

inline DisplaySpace getDisplaySpace(const Model& model) {
    if (!isSourceFormat(model.format)) {
        return {};
    }
    DisplaySpace space{.unitsPerMeter = static_cast<float>(1 / studio::metersPerSourceUnit), .isSource = true};
    if (dynamic_cast<const YUpSourceData*>(model.formatData.get()) == nullptr) {
        space.displayFromModel << 1, 0, 0, 0, 0, -1, 0, 1, 0;
    }
    return space;
}

}  // namespace rigtailor::source
