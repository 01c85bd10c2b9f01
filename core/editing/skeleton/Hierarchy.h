#pragma once

#include "core/editing/skeleton/EditContext.h"

namespace rigtailor::editing {

/// New parents by bone; `noBone` makes a bone a root. They must form no cycle.
using NewParents = std::map<BoneIndex, BoneIndex>;

/// Changes parents, and rewrites poses and tracks so that all bones keep their model-space motion. Reorders the bones
/// if a parent would follow its child.
Status changeParents(EditContext& context, const NewParents& newParents);

/// Removes the bones that are keys of `replacements`. Their weights and attached objects move to the value, which is a
/// kept bone or `noBone`, and keep their bind-pose positions. All children of a removed bone must be removed too.
void replaceBones(EditContext& context, const std::map<BoneIndex, BoneIndex>& replacements);

/// Restores the order in which parents precede children, and removes each bone for which `isRemoved` is true, with the
/// tracks and other objects that still refer to it. `isRemoved` may be empty. Returns each bone's new index.
std::vector<BoneIndex> reindexBones(EditContext& context, const std::vector<bool>& isRemoved = {});

}  // namespace rigtailor::editing
