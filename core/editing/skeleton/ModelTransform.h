#pragma once

#include "core/editing/skeleton/EditContext.h"

namespace rigtailor::editing {

/// Returns the `Transform` edit with `height` and `ground` replaced by the `scale` and `position` that they give on
/// `model`.
Result<Edit> resolveTransformEdit(const Model& model, Edit edit);

/// Scales, rotates and then translates the whole model. No bone or scene object gains a scale.
void applyModelTransform(EditContext& context, double scale, const Matrix3d& rotation, const Vector3d& translation);

}  // namespace rigtailor::editing
