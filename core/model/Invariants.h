#pragma once

#include "core/base/Result.h"
#include "core/model/Model.h"

namespace rigtailor::inline model {

/// Validates `model` after every load. A valid model can be posed, drawn and written without further range checks:
/// numbers are finite, indices are in range, parents precede children, sizes match, weights sum to 1, rotations are
/// normalized and key times ascend from 0 or later. Fails with "model.invalid", naming the part, or "input.limit".
Status checkInvariants(const Model& model, const SourceLocation& location);

}  // namespace rigtailor::inline model
