#include "core/base/PortableNames.h"

#include "core/base/Text.h"

namespace rigtailor::inline base {

bool isDeviceName(std::string_view stem) {
    const std::string name = toLowerCase(stem);
    const bool isPort =
        name.size() == 4 && (name.starts_with("com") || name.starts_with("lpt")) && name[3] >= '0' && name[3] <= '9';
    return isPort || name == "con" || name == "prn" || name == "aux" || name == "nul";
}

std::uint32_t hashName(std::string_view name) {
    std::uint32_t hash = 2166136261U;  // FNV-1a.
    for (const char byte : name) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
    }
    return hash;
}

}  // namespace rigtailor::inline base
