#include "core/operations/game/GameOperations.h"
#include "tests/core/addon/AddonFixture.h"
#include "tests/core/formats/mdl/MdlBuilder.h"

#include <rapidcheck.h>

#include <spanstream>

namespace rigtailor::test {

class ArchiveTest : public QObject {
    Q_OBJECT

    using Files = std::map<std::string, std::string>;

    static Result<ArchiveIndex> parseIndex(std::string_view bytes) {
        std::ispanstream stream{std::span(bytes)};
        return parseArchiveIndex(*stream.rdbuf(), {});
    }

    static std::string unpackBytes(const AddonFixture& fixture, const std::string& bytes) {
        static int archiveCount = 0;
        const fs::path archive = fixture.directory.writeFile(std::format("{}.gma", ++archiveCount), bytes);
        return getFirstErrorCode(
            AddonFixture::runOperation(operations::unpackArchive, {archive, fixture.directory.getPath("a/out")}));
    }

private slots:
    void readsArchivesAsDirectories() {
        const TemporaryDirectory directory;
        for (const std::string extension : {".gma", ".vpk"}) {
            const fs::path archive = directory.writeFile(
                "Pak" + extension,
                buildArchive(extension, {{"Models/A.mdl", "model"}, {"models/b/c", "c"}, {"../x", "x"}}));
            FileSource files;
            RT_COMPARE_TEXT(unwrap(files.read(directory.getPath("pak" + extension) / "models/a.MDL")), "model");
            RT_COMPARE_TEXT(unwrap(files.read(archive / "models/a.mdl", 2)), "mo");
            QCOMPARE(files.listDirectory(archive), std::vector{archive / "models"});
            QCOMPARE(files.listDirectory(archive / "MODELS"),
                     (std::vector{archive / "models/a.mdl", archive / "models/b"}));
            QVERIFY(!files.findFile(archive / "models"));
            RT_COMPARE_TEXT(getErrorCode(files.read(archive / "absent.mdl")), "file.missing");
            QCOMPARE(files.requestedPaths(), std::set{archive});
        }
    }

    void indexesOnceUntilTheFileChanges() {
        const TemporaryDirectory directory;
        const fs::path path = directory.writeFile("a.gma", buildArchive(".gma", {{"a", "1"}}));
        const auto first = unwrap(openArchive(path));
        QCOMPARE(unwrap(openArchive(path)), first);
        directory.writeFile("a.gma", buildArchive(".gma", {{"a", "22"}}));
        RT_COMPARE_TEXT(unwrap(FileSource().read(path / "a")), "22");
    }

    void readsPreloadBytesAndParts() {
        ByteBuilder vpk;
        vpk.set(vpk.allocate(28), {vpk::signature, 2U, 32U});
        vpk.bytes.append("txt\0 \0a\0", 8);
        const int entry = vpk.allocate(18);
        vpk.set<std::uint16_t>(entry + 4, {3, 7, 2, 0, 4, 0, 0xFFFF});
        vpk.bytes.append("pre\0\0\0", 6);
        const TemporaryDirectory directory;
        const fs::path path = directory.writeFile("pak_dir.vpk", vpk.bytes);
        RT_COMPARE_TEXT(getErrorCode(FileSource().read(path / "a.txt")), "archive.missing-data");
        directory.writeFile("pak_007.vpk", "..load..");
        RT_COMPARE_TEXT(unwrap(FileSource().read(path / "a.txt")), "preload");
    }

    void roundTripsAnyContents() {
        const auto names = rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab._/"))));
        QVERIFY(rc::check([&](bool isGma) {
            Files files = *rc::gen::container<Files>(names, rc::gen::arbitrary<std::string>());
            std::erase_if(files,
                          [](const auto& file) { return file.first.ends_with('/') || file.first.starts_with('/'); });
            const std::string bytes = buildArchive(isGma ? ".gma" : ".vpk", files);
            Files parsed;
            for (const ArchiveEntry& entry : unwrap(parseIndex(bytes)).entries) {
                parsed[entry.path] = bytes.substr(entry.offset, entry.size);
                RC_ASSERT(entry.crc == computeCrc32(parsed[entry.path]));
            }
            RC_ASSERT(parsed == files);
        }));
    }

    void rejectsEveryTruncatedIndex() {
        for (const char* extension : {".gma", ".vpk"}) {
            const std::string bytes = buildArchive(extension, {{"lua/a.lua", "data"}});
            for (size_t size = 0; size < bytes.find("data"); ++size) {
                RT_COMPARE_TEXT(getErrorCode(parseIndex(bytes.substr(0, size))), "archive.malformed");
            }
        }
    }

    void limitsPathLength() {
        const std::string path(limits::archivePathBytes.maximum + 1, 'a');
        RT_COMPARE_TEXT(getErrorCode(parseIndex(buildArchive(".gma", {{path, "a"}}))), "input.limit");
    }

    void unpacksAllOrNothing() {
        const AddonFixture fixture;
        for (const char* path : {"lua/../../x", "..\\x", "/x", "C:/x", "lua/.. /x"}) {
            RT_COMPARE_TEXT(unpackBytes(fixture, buildArchive(".gma", {{"a", "a"}, {path, "x"}})),
                            "archive.unsafe-path");
        }
        const Files files{{"a", "first"}, {"lua/b.lua", "second"}};
        const std::string bytes = buildArchive(".gma", files);
        RT_COMPARE_TEXT(unpackBytes(fixture, auto(bytes).replace(bytes.find("second"), 1, "S")), "archive.bad-crc");
        RT_COMPARE_TEXT(unpackBytes(fixture, bytes.substr(0, bytes.size() - 6)), "archive.missing-data");
        QVERIFY(!fs::exists(fixture.directory.getPath("a")));
        RT_COMPARE_TEXT(unpackBytes(fixture, bytes), "ok");
        QCOMPARE(fixture.readFiles("a/out"), files);
    }

    void unpacksNeitherThroughLinksNorOverBackups() {
        const AddonFixture fixture;
        fixture.directory.writeFile("a/out/b", "mine");
        fs::create_directory_symlink(fixture.directory.getPath("tmp"), fixture.directory.getPath("a/out/lua"));
        RT_COMPARE_TEXT(unpackBytes(fixture, buildArchive(".gma", {{"lua/a", "a"}})), "archive.unsafe-path");
        RT_COMPARE_TEXT(unpackBytes(fixture, buildArchive(".gma", {{"b", "1"}, {"b.bak", "2"}})), "file.unwritable");
        RT_COMPARE_TEXT(fixture.directory.readFile("a/out/b"), "mine");
    }

    void packsWhitelistedFilesInLowerCase() {
        const AddonFixture fixture;
        for (const char* path :
             {"Models/A.MDL", "models/a.sw.vtx", "models/a.qc", "lua/secret.lua", "lua/.git/a.lua"}) {
            fixture.directory.writeFile(std::string("hero/") + path, "data");
        }
        fixture.directory.writeFile("hero/lua/empty.lua", "");
        fixture.directory.writeFile("hero/addon.json", R"({"title": "Hero", "ignore": ["*SECRET*"]})");
        const operations::PackArguments arguments{fixture.directory.getPath("hero"),
                                                  fixture.directory.getPath("a.gma")};
        const auto response = AddonFixture::runOperation(operations::packAddon, arguments);
        QCOMPARE(response.reply->skippedPaths,
                 (std::vector<std::string>{"lua/empty.lua", "lua/secret.lua", "models/a.qc", "models/a.sw.vtx"}));
        const ArchiveIndex index = unwrap(parseIndex(fixture.directory.readFile("a.gma")));
        RT_COMPARE_TEXT(index.title, "Hero");
        QCOMPARE(index.entries.size(), 1U);
        RT_COMPARE_TEXT(index.entries[0].path, "models/a.mdl");

        const auto packAgain = [&] {
            return getFirstErrorCode(AddonFixture::runOperation(operations::packAddon, arguments));
        };
        const fs::path link = fixture.directory.getPath("hero/lua/link.lua");
        fs::create_symlink(fixture.directory.writeFile("private.txt", "private"), link);
        RT_COMPARE_TEXT(packAgain(), "file.outside-directory");
        fs::remove(link);
        fixture.directory.writeFile("hero/models/a.mdl", "other");
        RT_COMPARE_TEXT(packAgain(), "addon.case-collision");
        fixture.directory.writeFile("hero/addon.json", R"({"tags": ["anime"]})");
        RT_COMPARE_TEXT(packAgain(), "addon.bad-manifest");
    }

    void loadsSideFilesAndMaterialsFromArchivesAndTheGame() {
        const AddonFixture fixture;
        MdlBuilder leg;
        leg.mdl.bytes.replace(12, 7, "leg.mdl");
        const Files files{{"models/leg.mdl", leg.mdl.bytes},
                          {"models/leg.vvd", leg.vvd.bytes},
                          {"models/leg.dx90.vtx", leg.vtx.bytes},
                          {"materials/models/leg/cloth.vmt", "VertexLitGeneric { $basetexture shared/cloth }"},
                          {"materials/shared/cloth.vtf", "VTF"}};
        const fs::path archive =
            fixture.directory.writeFile(fixture.addGame("gmod") + "/pak01_dir.vpk", buildArchive(".vpk", files));
        const fs::path loose = fixture.directory.writeFile("loose/leg.mdl", leg.mdl.bytes);
        const auto countParts = [](const operations::InspectArguments& arguments) {
            const auto response = AddonFixture::runOperation(operations::inspectFile, arguments);
            const Model& model = *std::get<operations::LoadedModel>(*response.reply).asset->model;
            return std::pair<size_t, size_t>(model.meshes.size(), model.textures.size());
        };
        const std::pair<size_t, size_t> complete(1, 1);
        QCOMPARE(countParts({.model = {archive}, .entry = "Models\\leg.mdl"}), complete);
        QCOMPARE(countParts({.model = {loose}, .game = "gmod"}), complete);
        QCOMPARE(countParts({.model = {loose}}).first, 0U);
    }
};

RT_TEST_CLASS(ArchiveTest);

}  // namespace rigtailor::test

#include "ArchiveTest.moc"
