#pragma once

#include "core/base/FilePlan.h"
#include "core/source/build/AddonFiles.h"
#include "core/source/build/AddonManifest.h"

namespace rigtailor::source {

/// Plans a GMA of version 3 at `output`. Its timestamp is 0, so equal contents give equal bytes.
PlannedFile planGma(const AddonContents& contents, const AddonManifest& manifest, const fs::path& output);

/// Plans a single-file VPK of version 1. The total size of `contents` must be within `addonByteLimit`.
PlannedFile planVpk(const AddonContents& contents, const fs::path& output);

}  // namespace rigtailor::source
