#pragma once

#include "core/base/Result.h"
#include "core/formats/vrd/HelperBone.h"

namespace rigtailor::vrd {

/// One unresolved `<helper>` entry. Its bone names may omit the model's "ValveBiped." prefix.
struct VrdHelper {
    std::string bone;
    std::string parent;
    std::string control;
    std::vector<HelperTrigger> triggers;  ///< With the base position added.
    double controlOffsetWeight = 0;       ///< From `<display>`: the fraction of the control's bind offset to add.
    /// False for an `<aimconstraint>`, and for a helper with a nonzero `<jointorient>` or `<rotateaxis>`.
    bool isSupported = true;
};

/// Parses a `$proceduralbones` file in any supported text encoding. `file` is used only in diagnostics.
Result<std::vector<VrdHelper>> parseVrd(std::string bytes, const fs::path& file);

}  // namespace rigtailor::vrd
