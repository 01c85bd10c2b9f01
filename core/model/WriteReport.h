#pragma once

#include "core/base/Diagnostic.h"
#include "core/model/FormatData.h"

namespace rigtailor::inline model {

/// The output of a writer, in addition to its files.
struct WriteReport {
    Diagnostics diagnostics;
    FeatureCounts dropped;  ///< The features of the model that the files do not contain.
};

}  // namespace rigtailor::inline model
