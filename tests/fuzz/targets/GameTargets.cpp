#include "core/base/Archive.h"
#include "core/formats/keyvalues/KeyValues.h"
#include "core/formats/phy/PhyReader.h"
#include "core/source/build/ArchiveWriters.h"
#include "tests/fuzz/targets/FuzzTarget.h"
#include "tests/mock_compiler/PhyBuilder.h"

#include <spanstream>

namespace rigtailor::test {
namespace {

source::AddonContents createArchiveContents() {
    return {{"readme", "root"}, {"models/a/hero.dx90.vtx", "strips"}, {"models/a/hero.mdl", "IDST"}, {"lua/a.lua", ""}};
}

std::vector<std::string> createVpkSeeds() {
    const std::string version1 = source::planVpk(createArchiveContents(), {}).joinChunks();
    std::string version2 = version1;
    version2.insert(12, 16, '\0')[4] = 2;
    return {version1, version2};
}

std::vector<std::string> createGmaSeeds() {
    return {source::planGma(createArchiveContents(), {"Title"}, {}).joinChunks()};
}

/// Parses `input` as an archive, and looks up every entry and its directory.
Status fuzzArchive(std::string_view input) {
    std::ispanstream stream{std::span(input)};
    RT_TRY(ArchiveIndex index, parseArchiveIndex(*stream.rdbuf(), {}));
    const Archive archive({}, std::move(index));
    archive.listNames("");
    for (const ArchiveEntry& entry : archive.index().entries) {
        const std::string path = normalizeEntryPath(entry.path);
        if (isSafeEntryPath(entry.path) && ("/" + path + "/").contains("/../")) {
            throw std::logic_error("A path with '..' was accepted as safe: " + path);
        }
        archive.findEntry(path);
        archive.listNames(path);
    }
    return {};
}

std::vector<std::string> createPhySeeds() {
    return {buildPhy(std::array<std::string, 2>{"hip", "knee"}, 1)};
}

Status fuzzPhy(std::string_view input) {
    RT_TRY(const phy::PhyFile file, phy::parsePhy(input, {}));
    for (const phy::PhySolid& solid : file.solids) {
        for (const phy::PhyHull& hull : solid.hulls) {
            if (!std::ranges::all_of(hull.indices,
                                     [&](size_t index) { return hull.positions.at(index).allFinite(); })) {
                throw std::logic_error("A hull has a position that is not finite");
            }
        }
    }
    return {};
}

std::vector<std::string> createKeyValuesSeeds() {
    return {"// Comment\r\n\"GameInfo\" [$WIN32]\r\n{\r\n\tgame+mod |gameinfo_path|. [!$X360 && $LINUX]\r\n"
            "\t\"path\" \"D:\\\\Steam\"\r\n\tcolor [1 0 0]\r\n\tnested { empty \"\" }\r\n}\r\n"};
}

Status fuzzKeyValues(std::string_view input) {
    const bool isValidWithEscapes = keyvalues::parseKeyValues(input, {}, keyvalues::Escapes::Interpreted).has_value();
    const Result<keyvalues::KeyValue> document = keyvalues::parseKeyValues(input, {});
    return document || isValidWithEscapes ? Status() : document.error();
}

}  // namespace

std::span<const FuzzTarget> getGameFuzzTargets() {
    static constexpr std::array<FuzzTarget, 4> targets{{{"vpk", createVpkSeeds, fuzzArchive},
                                                        {"gma", createGmaSeeds, fuzzArchive},
                                                        {"phy", createPhySeeds, fuzzPhy},
                                                        {"keyvalues", createKeyValuesSeeds, fuzzKeyValues}}};
    return targets;
}

}  // namespace rigtailor::test
