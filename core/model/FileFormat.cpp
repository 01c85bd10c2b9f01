#include "core/model/FileFormat.h"

#include <array>
#include <utility>

namespace rigtailor::inline model {

std::string_view getFormatName(FileFormat format) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"",    "qc",    "smd", "dmx", "mdl", "glb", "gltf",  "vrm",    "vrma",      "fbx",   "obj",
         "bvh", "mhclo", "pmx", "pmd", "vmd", "dae", "other", "sample", "reference", "spline"});
    static_assert(names.size() == std::to_underlying(FileFormat::Spline) + 1);
    return names[std::to_underlying(format)];
}

bool isSourceFormat(FileFormat format) {
    using enum FileFormat;
    return format == Qc || format == Smd || format == Dmx || format == Mdl;
}

}  // namespace rigtailor::inline model
