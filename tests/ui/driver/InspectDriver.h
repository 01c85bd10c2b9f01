#pragma once

#include "tests/ui/driver/WindowDriver.h"

namespace rigtailor::test {

/// A window in the Inspect workspace with one open file: `model` as a GLB, or else the sample QC.
struct InspectDriver : WindowDriver {
    explicit InspectDriver(const std::optional<Model>& model = std::nullopt)
        : file(model ? writeAsGltf(directory, "model.glb", *model) : writeSampleQc(directory)) {
        dropFiles({file});
        click("inspectTab");
    }

    TemporaryDirectory directory;
    fs::path file;
};

}  // namespace rigtailor::test
