#include "core/source/CompilerNames.h"

#include "core/base/Text.h"

#include <algorithm>
#include <map>
#include <set>

namespace rigtailor::source {
namespace {

std::string truncateName(std::string name, size_t reservedBytes) {
    constexpr size_t maxNameBytes = 127;
    size_t length = std::min(name.size(), maxNameBytes - reservedBytes);
    while (length > 1 && length < name.size() && (static_cast<unsigned char>(name[length]) & 0xC0) == 0x80) {
        --length;  // Do not split a UTF-8 sequence.
    }
    name.resize(length);
    return name;
}

}  // namespace

std::vector<std::string> makeCompilerNames(const std::vector<std::string>& names,
                                           std::string (*sanitizeName)(std::string_view), std::string_view kind,
                                           Diagnostics& diagnostics) {
    std::vector<std::string> result(names.size());
    std::set<std::string> usedNames;
    for (const auto& [index, name] : std::views::enumerate(names)) {
        if (name == truncateName(sanitizeName(name), 0) && usedNames.insert(toLowerCase(name)).second) {
            result[index] = name;
        }
    }
    std::vector<std::string> changes;
    std::map<std::string, int> lastSuffix;
    for (size_t index = 0; index < names.size(); ++index) {
        if (!result[index].empty()) {
            continue;
        }
        const std::string stem = truncateName(sanitizeName(names[index]), 8);
        int& suffix = lastSuffix.try_emplace(toLowerCase(stem), 1).first->second;
        for (result[index] = stem; !usedNames.insert(toLowerCase(result[index])).second;) {
            result[index] = std::format("{}_{}", stem, ++suffix);
        }
        changes.push_back(std::format("'{}' to '{}'", names[index], result[index]));
    }
    if (!changes.empty()) {
        diagnostics.push_back(makeWarning("smd.renamed", {},
                                          "Renamed {} that studiomdl would misparse or treat as duplicates: {}.",
                                          formatCount(changes.size(), kind), formatList(changes)));
    }
    return result;
}

}  // namespace rigtailor::source
