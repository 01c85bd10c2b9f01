#pragma once

#include "core/base/Result.h"
#include "core/model/Skeleton.h"
#include "core/spline/SplineFrame.h"

namespace rigtailor::spline {

/// The model-space joints that a rig is built on: at least two, and no consecutive joints coincide.
struct ChainTemplate {
    std::vector<SplineFrame> joints;
    std::vector<BoneIndex> bones;       ///< Each is the child of the previous one; empty without a model.
    std::vector<size_t> jointByBone;    ///< Parallel to `bones`. Coincident bones share a joint.
    std::string namePrefix = "spline";  ///< Prefix of all rig node names; unused by the model's bones.
};

/// Returns the straight chain that `options` describes or, if `options.chain` is set, those bones of `skeleton` in its
/// bind pose. `skeleton` is null without a model.
Result<ChainTemplate> buildChainTemplate(const SplineOptions& options, const Skeleton* skeleton,
                                         const SourceLocation& location);

/// Returns each joint's up vector and direction to the next joint; the last joint repeats the previous direction.
std::vector<ChainHeading> computeChainHeadings(const ChainTemplate& chain, const SplineOptions& options,
                                               const SourceLocation& location, Diagnostics& diagnostics);

}  // namespace rigtailor::spline
