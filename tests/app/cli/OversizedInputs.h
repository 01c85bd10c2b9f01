#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace rigtailor::test {

/// A file that exceeds one input limit. Most are far smaller than the data that they declare.
struct OversizedInput {
    std::string name;   ///< File name; identifies the oversized quantity.
    std::string limit;  ///< Expected text: the limit's value and name prefix.
    std::function<std::string()> generateBytes;
    std::map<std::string, std::string> siblingFiles;
};

std::vector<OversizedInput> createOversizedSourceFiles();
std::vector<OversizedInput> createOversizedExchangeFiles();

inline constexpr const char* boneLimit = "16384 bones";
inline constexpr const char* depthLimit = "1024 levels of hierarchy";
inline constexpr const char* vertexLimit = "20000000 vertices";

/// Returns `pattern` repeated `count` times, with {0} replaced by the zero-based index and {1} by index + 1.
std::string repeatWithIndex(std::string_view pattern, int count);
std::string repeatText(std::string_view text, int count);

}  // namespace rigtailor::test
