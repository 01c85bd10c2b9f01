#pragma once

#include "core/base/Result.h"

#include <filesystem>
#include <set>
#include <utility>

namespace rigtailor::inline assets {

/// The (model file, texture directory) pairs that the user has authorized. Project files are untrusted, so a texture
/// directory in a project applies only if its pair is in this set.
using TextureGrants = std::set<std::pair<fs::path, fs::path>>;

/// Returns the grants stored in `userDataDirectory`. A missing or malformed file grants nothing.
TextureGrants loadTextureGrants(const fs::path& userDataDirectory);

/// Adds `grants` to those stored in `userDataDirectory`.
Status saveTextureGrants(const fs::path& userDataDirectory, TextureGrants grants);

}  // namespace rigtailor::inline assets
