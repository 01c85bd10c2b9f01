#pragma once

#include "core/base/FilePlan.h"
#include "core/source/build/AddonFiles.h"

namespace rigtailor::source {

struct AddonSources {
    /// By QC. The `materials`, `lua` and manifest beside each QC are copied.
    std::map<fs::path, AddonContents> compiledFiles;
    std::string gameId;
    std::string title;  ///< For a generated manifest.
};

/// Returns "addons/NAME" beside `qc`. The QCs of one directory share the add-on that the first of them has created, and
/// which is named after its `modelPath`: "models/player/alice/pm.mdl" gives "alice_pm".
fs::path getDefaultAddonDirectory(const fs::path& qc, std::string_view modelPath);

/// Plans the add-on in `addonDirectory`. Files of an earlier compile that are no longer produced are removed. A file
/// that RigTailor did not write, or that has changed since, is first backed up in `addonStateDirectory`.
Result<FilePlan> planAddon(const AddonSources& sources, const fs::path& addonDirectory, const JobControl& job);

}  // namespace rigtailor::source
