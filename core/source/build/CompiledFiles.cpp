#include "core/source/build/CompiledFiles.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/studio/ByteReader.h"

namespace rigtailor::source {
namespace {

std::optional<std::uint32_t> readChecksum(const fs::path& file, int offset, FileSource& files) {
    const std::string header = files.read(file, offset + sizeof(std::uint32_t)).value_or("");
    studio::ByteReader reader(header);
    const auto checksum = reader.readValue<std::uint32_t>(offset);
    return reader.hasFailed() ? std::nullopt : std::optional(checksum);
}

std::string formatChecksum(std::optional<std::uint32_t> checksum) {
    return checksum ? std::format("the checksum {:08x}", *checksum) : "no complete header";
}

}  // namespace

bool hasCollisionModel(const QcDescription& qc) {
    return std::ranges::any_of(qc.collisionFiles,
                               [](const QcFileUse& file) { return !equalsIgnoringCase(file.literal, "blank"); });
}

Diagnostics checkCompiledFiles(const QcDescription& qc, const fs::path& mdl, std::string_view codePrefix,
                               FileSource& files) {
    struct CompiledFileRule {
        const char* suffix;
        int checksumOffset;
        bool isRequired;
    };
    const bool hasMeshes = !qc.listMeshes().empty();
    const std::optional<std::uint32_t> expected = readChecksum(mdl, 8, files);
    Diagnostics errors;
    for (const CompiledFileRule& rule : {CompiledFileRule{".mdl", 8, true},
                                         {".vvd", 8, hasMeshes},
                                         {".dx90.vtx", 16, hasMeshes},
                                         {".dx80.vtx", 16, false},
                                         {".phy", 12, hasCollisionModel(qc)}}) {
        const fs::path path = fs::path(mdl).replace_extension(rule.suffix);
        const std::string name = formatPath(path.filename());
        if (!files.findFile(path)) {
            if (rule.isRequired) {
                errors.push_back(makeError(std::format("{}.missing-file", codePrefix), {qc.script.path()},
                                           "The QC compiles to '{}', which is missing. See the compiler's log for the "
                                           "cause, and compile again.",
                                           name));
            }
        } else if (const auto checksum = readChecksum(path, rule.checksumOffset, files);
                   !checksum || checksum != expected) {
            errors.push_back(makeError(std::format("{}.checksum", codePrefix), {qc.script.path()},
                                       "'{}' has {} and the MDL has {}, so the game would not load it. Compile again.",
                                       name, formatChecksum(checksum), formatChecksum(expected)));
        }
        if (!expected) {
            break;
        }
    }
    return errors;
}

}  // namespace rigtailor::source
