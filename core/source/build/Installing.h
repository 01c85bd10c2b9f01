#pragma once

#include "core/base/FilePlan.h"
#include "core/base/JobControl.h"
#include "core/source/install/GameInstall.h"

namespace rigtailor::source {

struct InstallPlan {
    fs::path destination;  ///< The directory or the VPK in the game's `addons`.
    FilePlan files;
};

/// Plans a copy of `addonDirectory` as addons/`name` with lower-case paths, or addons/`name`.vpk for Left 4 Dead 2. It
/// replaces or removes only unchanged files of an earlier install, and otherwise fails with "install.exists".
Result<InstallPlan> planInstall(const fs::path& addonDirectory, const GameInstall& game, std::string_view name,
                                const JobControl& job, Diagnostics& diagnostics);

}  // namespace rigtailor::source
