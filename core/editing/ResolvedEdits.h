#pragma once

#include "core/editing/Edit.h"

namespace rigtailor::editing {

/// Returns whether `edit` measures the model, and so has another effect on a file with other meshes or none.
bool dependsOnModelSize(const Edit& edit);

/// Returns `edits` with each `height` and `ground` replaced by the `scale` and `position` that they give on `model`.
/// An edit that is disabled or does not apply is unchanged. Fails only if `job` is canceled.
Result<EditStack> resolveSizeEdits(const std::shared_ptr<const Model>& model, EditStack edits,
                                   const JobControl& job = {});

}  // namespace rigtailor::editing
