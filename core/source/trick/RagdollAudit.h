#pragma once

#include "core/source/compiler/CompiledClips.h"

#include <optional>
#include <string>

namespace rigtailor::source {

struct AuditedRagdoll {
    std::string name;
    SourceLocation location;
    studio::StudioPose pose;  ///< Empty if it cannot be read.
};

/// `layer` is also added to the ragdoll, so this returns a warning if `ragdoll` already has the offsets of `bones`.
std::optional<Diagnostic> checkDoubleDelta(const studio::StudioSkeleton& bones, const AuditedRagdoll& ragdoll,
                                           const DeltaLayer& layer);

}  // namespace rigtailor::source
