#pragma once

#include "core/formats/studio/StudioModel.h"

namespace rigtailor::studio {

/// Returns VTA text in which frame 0 has every vertex of `mesh`, and frame N has the vertices that flex N - 1 moves.
/// The names of `bones` must be valid in an SMD.
std::string writeVta(const StudioSkeleton& bones, const StudioMesh& mesh);

}  // namespace rigtailor::studio
