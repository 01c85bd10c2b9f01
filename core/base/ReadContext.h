#pragma once

#include "core/base/Diagnostic.h"
#include "core/base/FileSource.h"
#include "core/base/JobControl.h"

namespace rigtailor::inline base {

/// The inputs common to all readers. An error aborts the read and is returned; warnings and info go to `diagnostics`.
struct ReadContext {
    FileSource& files;
    Diagnostics& diagnostics;
    JobControl job;
    /// The model that supplies the skeleton of a motion file without one (VMD); otherwise empty.
    fs::path skeletonFile;
};

}  // namespace rigtailor::inline base
