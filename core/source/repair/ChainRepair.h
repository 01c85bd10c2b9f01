#pragma once

#include "core/source/TrickTuning.h"
#include "core/source/compiler/BoneTable.h"
#include "core/source/repair/QcEditor.h"

namespace rigtailor::source {

/// Makes the four stock chains the first IK chains, in stock order. An existing chain keeps its text.
Status repairChains(const QcDescription& qc, const BoneTable& table, QcEditor& editor);

/// Sets the locks of both feet to `weights`. `qc` must have both foot chains.
Status setFootLocks(const QcDescription& qc, LockWeights weights, QcEditor& editor);

bool hasFootChains(const QcDescription& qc);

/// Returns the snippet lines for both foot locks, preceded by the four stock chains if `qc` has no foot chains.
std::string formatFootLockLines(const QcDescription& qc, LockWeights weights);

}  // namespace rigtailor::source
