#pragma once

#include "core/model/EditedFormatData.h"
#include "core/model/UnscaledFormatData.h"

namespace rigtailor::inline model {

/// Returns the data that the reader attached: `data` itself, unless an edit has wrapped it.
inline const FormatData* getOriginalFormatData(const FormatDataPointer& data) {
    if (const auto* unscaled = dynamic_cast<const UnscaledFormatData*>(data.get())) {
        return unscaled->original.get();
    }
    const FormatDataPointer& original = getRecordedEdits(data).original;
    return original != nullptr ? original.get() : data.get();
}

}  // namespace rigtailor::inline model
