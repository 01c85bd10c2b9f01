#pragma once

#include "core/model/FormatData.h"

namespace rigtailor::inline model {

/// Wraps the format data of a mesh whose scale has been applied. A writer restores `original`, except the node's scale.
struct UnscaledFormatData : FormatData {
    explicit UnscaledFormatData(FormatDataPointer data) : FormatData(*data), original(std::move(data)) {}

    FormatDataPointer original;
};

}  // namespace rigtailor::inline model
