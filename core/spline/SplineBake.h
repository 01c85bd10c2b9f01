#pragma once

#include "core/base/JobControl.h"
#include "core/model/Model.h"
#include "core/spline/SplineRig.h"

namespace rigtailor::spline {

struct SplineBakeOptions {
    bool supportsScale = true;     ///< False for a format without scale tracks.
    bool includesRigNodes = true;  ///< Adds the controls and, for a model, the skin joints.
};

/// Returns `model`, or the striped tube if it is null, with `animation` as its only clip and a key on every frame.
/// Stretch is stored in bone translations. A bone with scaled skin gets a child NAME_volume, which receives that scale
/// and the bone's weights, so that no child is sheared.
Result<Model> bakeSpline(const SplineRig& rig, const SplineAnimation& animation, const Model* model,
                         const SplineBakeOptions& options, Diagnostics& diagnostics, const JobControl& job = {});

}  // namespace rigtailor::spline
