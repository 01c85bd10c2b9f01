#pragma once

#include "tests/ui/driver/WindowDriver.h"

namespace rigtailor::test {

/// A window onto which `file` has been dropped.
struct LoadedWindow : WindowDriver {
    explicit LoadedWindow(const fs::path& file) { dropFiles({file}); }
};

}  // namespace rigtailor::test
