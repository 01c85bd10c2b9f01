#pragma once

#include "core/model/Model.h"

namespace rigtailor::inline model {

/// Negates the X coordinate of every space in `model`, which converts between left- and right-handed axes. No transform
/// gains a negative scale, and triangles keep their front faces.
void mirrorAlongX(Model& model);

}  // namespace rigtailor::inline model
