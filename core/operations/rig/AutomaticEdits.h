#pragma once

#include "core/operations/Operation.h"

namespace rigtailor::operations {

/// Appends the edits of every automatic repair of the model's rig to its stack, as one undo step. Returns their count;
/// for 0, the project is unchanged. Adds a warning for each repair that fails.
Result<size_t> addAutomaticEdits(Context& context, const AssetArguments& arguments);

}  // namespace rigtailor::operations
