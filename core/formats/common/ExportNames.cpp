#include "core/formats/common/ExportNames.h"

#include "core/base/Text.h"

#include <algorithm>
#include <format>
#include <unordered_map>

namespace rigtailor::formats {

std::string sanitizeExportName(std::string_view name, std::string_view fallback,
                               std::span<const std::string_view> forbidden) {
    const std::string text = toValidUtf8(name.empty() ? fallback : name);
    std::string result;
    for (std::string_view rest = text; !rest.empty();) {
        const auto match =
            std::ranges::find_if(forbidden, [&](std::string_view part) { return rest.starts_with(part); });
        const bool isForbidden = match != forbidden.end();
        result += isForbidden || static_cast<unsigned char>(rest[0]) < ' ' ? '_' : rest[0];
        rest.remove_prefix(isForbidden ? match->size() : 1);
    }
    return result;
}

void deduplicateExportNames(std::vector<std::string>& names) {
    std::unordered_map<std::string, int> lastSuffixes;
    for (const std::string& name : names) {
        lastSuffixes.emplace(name, 0);
    }
    for (std::string& name : names) {
        int& suffix = lastSuffixes.at(name);
        if (++suffix > 1) {
            while (!lastSuffixes.emplace(std::format("{}_{}", name, suffix), 1).second) {
                ++suffix;
            }
            name = std::format("{}_{}", name, suffix);
        }
    }
}

}  // namespace rigtailor::formats
