#pragma once

#include "core/formats/mdl/MdlBones.h"
#include "core/formats/mdl/MdlFile.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rigtailor::mdl {

/// Checks the header, and reads everything but meshes, animations and sequences. Also sets `bones`.
Result<MdlFile> readMdlTables(RecordReader& mdl, MdlBones& bones);

/// Reads four consecutive floats. One that is not finite gives 0: studiomdl divides a ramp's frames by the last frame
/// number, which stores NaN for a single frame.
inline std::array<double, 4> readRamp(RecordReader& data, FileOffset offset) {
    std::array<double, 4> ramp{};
    std::ranges::transform(data.readValue<std::array<float, 4>>(offset), ramp.begin(),
                           [](float value) { return std::isfinite(value) ? value : 0; });
    return ramp;
}

}  // namespace rigtailor::mdl
