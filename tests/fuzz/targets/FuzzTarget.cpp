#include "tests/fuzz/targets/FuzzTarget.h"

#include "core/base/Text.h"

namespace rigtailor::test {
namespace {

constexpr std::string_view fileSeparator = "\n=next file=\n";

}  // namespace

std::vector<FuzzTarget> getFuzzTargets() {
    std::vector<FuzzTarget> all;
    all.append_range(getModelFuzzTargets());
    all.append_range(getSettingsFuzzTargets());
    all.append_range(getGameFuzzTargets());
    return all;
}

std::string packFiles(std::initializer_list<std::string_view> parts) {
    return joinText(parts, fileSeparator);
}

fs::path unpackFiles(std::string_view input, std::initializer_list<const char*> names, FileSource& files) {
    const fs::path directory = "/nonexistent/fuzz";
    for (const char* name : names) {
        const size_t end = input.find(fileSeparator);
        files.addOverlay(directory / name, std::string(input.substr(0, end)));
        if (end == std::string_view::npos) {
            break;
        }
        input.remove_prefix(end + fileSeparator.size());
    }
    return directory / *names.begin();
}

}  // namespace rigtailor::test
