#pragma once

#include "core/formats/studio/StudioSkeleton.h"
#include "core/model/Model.h"

namespace rigtailor::builtin {

/// Builds the stock female skeleton with short legs, long arms and two hat bones. The soles are at z = 0.
studio::StudioSkeleton buildSampleSkeleton();

/// Builds the sample mannequin, facing +Z, with the meshes "mannequin" and "hat", a body group "hat" whose second
/// submodel is blank, and the clips "idle" and "walk".
Model buildSampleModel();

}  // namespace rigtailor::builtin
