#pragma once

#include "core/base/FileSource.h"

namespace rigtailor::source {

/// Supplies the VVD, VTX, PHY and ANI files that are missing beside `mdl` as overlays. They come from the first texture
/// directory of `files`, such as a root of a game's search path, that has a model of the same name and checksum.
void overlayGameSideFiles(const fs::path& mdl, FileSource& files);

}  // namespace rigtailor::source
