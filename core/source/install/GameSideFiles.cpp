#include "core/source/install/GameSideFiles.h"

#include "core/base/Paths.h"
#include "core/source/install/GameInstall.h"

namespace rigtailor::source {

void overlayGameSideFiles(const fs::path& mdl, FileSource& files) {
    constexpr size_t nameOffset = 12;  // After the signature, the version and the checksum.
    constexpr size_t headerBytes = nameOffset + 64;
    const std::string header = files.read(mdl, headerBytes).value_or("");
    if (header.size() < headerBytes) {
        return;
    }
    const std::string_view name = std::string_view(header).substr(nameOffset);
    const fs::path gamePath = "models" / parseFileReference(name.substr(0, name.find('\0'))).relative_path();
    for (const fs::path& root : files.textureDirectories()) {
        const std::optional<fs::path> copy =
            SearchPath{{root}}.findFile(formatPath(fs::path(gamePath).replace_extension(".mdl")), files);
        if (!copy || files.read(*copy, nameOffset).value_or("") != header.substr(0, nameOffset)) {
            continue;
        }
        for (const char* suffix : {".vvd", ".dx90.vtx", ".phy", ".ani"}) {
            const fs::path sideFile = fs::path(mdl).replace_extension(suffix);
            if (files.findFile(sideFile)) {
                continue;
            }
            if (Result<std::string> bytes = files.read(fs::path(*copy).replace_extension(suffix))) {
                files.addOverlay(sideFile, *std::move(bytes));
            }
        }
        return;
    }
}

}  // namespace rigtailor::source
