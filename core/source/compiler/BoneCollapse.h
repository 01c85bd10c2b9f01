#pragma once

#include "core/source/compiler/BoneTableBuilder.h"

namespace rigtailor::source {

/// Applies `$alwayscollapse` and `$collapsebones`. `$definebone` bones are never collapsed. Animated, root and
/// procedural bones and `qc.requestedBones` are collapsed only if `$alwayscollapse` names them.
BoneCollapseResult collapseBones(BoneTableBuilder& builder, const QcDescription& qc, StaticCoreBones staticCoreBones,
                                 ReadContext& context);

/// Returns "qc.collapsed-core-bones". `collapse.staticCoreBones` must not be empty.
Diagnostic describeCollapsedCoreBones(const QcDescription& qc, const BoneCollapseResult& collapse, Severity severity);

}  // namespace rigtailor::source
