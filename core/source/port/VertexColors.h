#pragma once

#include "core/model/Model.h"

#include <optional>

namespace rigtailor::source {

/// Source's model shaders ignore vertex colors. Returns a copy of `model` in which each triangle of an untextured,
/// vertex-colored mesh part samples its mean color from a palette texture, or `std::nullopt` if there is no such part.
std::optional<Model> bakeVertexColors(const Model& model);

/// Whether a part of `model` has both a texture and vertex colors, which `bakeVertexColors` does not combine.
bool hasTexturedVertexColors(const Model& model);

}  // namespace rigtailor::source
