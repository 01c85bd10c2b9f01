#pragma once

#include "core/formats/mdl/JiggleRule.h"
#include "core/source/compiler/QcDescription.h"

namespace rigtailor::source {

/// Returns the `$jigglebone` commands of `qc` that name one of `bones`, in bone order. An invalid number is a warning.
std::vector<mdl::JiggleRule> readQcJiggleRules(const QcDescription& qc, const studio::StudioSkeleton& bones,
                                               Diagnostics& diagnostics);

}  // namespace rigtailor::source
