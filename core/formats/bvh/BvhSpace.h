#pragma once

#include "core/base/Diagnostic.h"
#include "core/model/Model.h"

namespace rigtailor::bvh {

/// Converts `model` to meters and Y up. BVH declares no unit or up axis, so `diagnostics` reports the inferred ones.
void guessBvhSpace(Model& model, const SourceLocation& location, Diagnostics& diagnostics);

}  // namespace rigtailor::bvh
