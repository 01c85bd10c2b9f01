#pragma once

#include "core/base/FilePlan.h"
#include "core/model/Model.h"
#include "core/model/WriteReport.h"

namespace rigtailor::bvh {

/// Writes the joints and the first clip of `model`, or one frame of its bind pose, at 30 fps in centimeters with Y up.
/// Rotations are relative to the bind pose. Position channels reproduce the effect of scale on joint positions.
Result<FilePlan> writeBvh(const Model& model, const fs::path& output, WriteReport& report);

}  // namespace rigtailor::bvh
