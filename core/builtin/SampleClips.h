#pragma once

#include "core/builtin/Anatomy.h"

/// Build looping, in-place clips for a humanoid with an upright bind pose and arbitrary bone axes. The lowest mesh
/// point of `model` stays at its bind-pose height.
namespace rigtailor::builtin {

Clip buildIdleClip(const Model& model, const Anatomy& body);
Clip buildWalkClip(const Model& model, const Anatomy& body);

}  // namespace rigtailor::builtin
