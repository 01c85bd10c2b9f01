#pragma once

#include "core/base/ReadContext.h"
#include "core/base/Result.h"
#include "core/source/Reference.h"

#include <string_view>

namespace rigtailor::inline assets {

/// Opens `idOrPath`: a stock set's ID, or the path of any file with a skeleton. For an animation library, the skeleton
/// is the first frame of its `reference` sequence, if it has one.
Result<source::Reference> openReference(std::string_view idOrPath, ReadContext& context);

}  // namespace rigtailor::inline assets
