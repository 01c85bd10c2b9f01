#pragma once

#include "core/model/Model.h"

namespace rigtailor::builtin {

/// Adds a skinned placeholder mesh to `model`: a body for a humanoid, regardless of bone names, or else one capsule per
/// bone. Adds no mesh if all joints coincide.
void addMannequin(Model& model);

}  // namespace rigtailor::builtin
