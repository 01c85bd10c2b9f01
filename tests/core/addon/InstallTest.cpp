#include "core/base/Paths.h"
#include "core/operations/game/GameOperations.h"
#include "tests/core/addon/AddonFixture.h"

namespace rigtailor::test {

class InstallTest : public QObject {
    Q_OBJECT

    using Files = std::map<std::string, std::string>;

    static std::string installHero(const AddonFixture& fixture) {
        return getFirstErrorCode(
            AddonFixture::runOperation(operations::installAddon, {fixture.directory.getPath("hero")}));
    }

private slots:
    void findsEachGameOnce() {
        const AddonFixture fixture;
        QVERIFY(source::findGames().empty());
        RT_COMPARE_TEXT(getErrorCode(source::resolveGame("gmod")), "game.not-found");
        const fs::path l4d2 = fixture.directory.getPath(fixture.addGame("l4d2"));
        const fs::path gmod = fixture.directory.getPath(fixture.addGame("gmod"));
        const fs::path compiler =
            fixture.directory.writeFile("library/steamapps/common/Game 4000/bin/win64/studiomdl.exe", "");
        // A second Steam installation lists the same library in the old format.
        fixture.directory.writeFile(".steam/steam/steamapps/libraryfolders.vdf",
                                    "LibraryFolders { ContentStatsID 5 1 " +
                                        formatPath(fixture.directory.getPath("library")) + " }");
        const std::vector<source::GameInstall> expected{{"gmod", gmod, compiler}, {"l4d2", l4d2}};
        QVERIFY(source::findGames() == expected);
        fs::remove_all(fixture.directory.getPath(".local"));
        QVERIFY(source::findGames() == expected);
        QVERIFY(unwrap(source::resolveGame(formatPath(gmod.parent_path()))) == expected[0]);
        QVERIFY(unwrap(source::resolveGame("left4dead2", l4d2.parent_path())) == expected[1]);
    }

    void searchesInTheGamesOrder() {
        const AddonFixture fixture;
        const std::string game = fixture.addGame("gmod", "game+mod garrysmod/addons/*\ngame garrysmod/Stock.vpk\n"
                                                         "platform other\ngame |all_source_engine_paths|engine");
        const std::vector files{
            fixture.directory.writeFile(game + "/addons/a/models/x.mdl", "add-on"),
            fixture.directory.writeFile(game + "/stock_dir.vpk", buildArchive(".vpk", {{"models/x.mdl", "vpk"}})),
            fixture.directory.writeFile(game + "/../engine/Models/x.mdl", "engine"),
            fixture.directory.writeFile("mounted/models/x.mdl", "mounted")};
        fixture.directory.writeFile(game + "/../other/models/x.mdl", "not mounted");
        fixture.directory.writeFile(game + "/cfg/mount.cfg",
                                    "mountcfg { a " + formatPath(fixture.directory.getPath("mounted")) + " }");
        const auto readModel = [](source::Addons addons, const char* path = "models\\X.mdl") {
            FileSource source;
            const auto found =
                unwrap(readSearchPath(unwrap(source::resolveGame("gmod")), addons)).findFile(path, source);
            return found ? unwrap(source.read(*found)) : "missing";
        };
        RT_COMPARE_TEXT(readModel(source::Addons::Skip), "vpk");
        RT_COMPARE_TEXT(readModel(source::Addons::Skip, "../other/models/x.mdl"), "missing");
        for (size_t index = 0; const char* expected : {"add-on", "vpk", "engine", "mounted"}) {
            RT_COMPARE_TEXT(readModel(source::Addons::Include), expected);
            fs::remove(files[index++]);
        }
        RT_COMPARE_TEXT(readModel(source::Addons::Include), "missing");
        fixture.directory.writeFile(game + "/gameinfo.txt", "");
        RT_COMPARE_TEXT(getErrorCode(readSearchPath(unwrap(source::resolveGame("gmod")), source::Addons::Skip)),
                        "game.bad-gameinfo");
    }

    void replacesOnlyItsOwnFiles() {
        const AddonFixture fixture;
        const std::string installed = fixture.addGame("gmod") + "/addons/hero";
        for (const char* path : {"Models/A.mdl", "lua/old/a.lua", "lua/edited.lua", "lua/b.lua.bak2"}) {
            fixture.directory.writeFile(std::string("hero/") + path, "1");
        }
        RT_COMPARE_TEXT(installHero(fixture), "ok");
        fixture.directory.writeFile(installed + "/lua/edited.lua", "mine");
        fixture.directory.writeFile(installed + "/lua/added.lua", "mine");
        fixture.directory.writeFile("hero/Models/A.mdl", "2");
        const auto before = fixture.directory.takeSnapshot();
        RT_COMPARE_TEXT(installHero(fixture), "install.exists");
        QCOMPARE(fixture.directory.takeSnapshot(), before);

        fs::remove_all(fixture.directory.getPath("hero/lua"));
        RT_COMPARE_TEXT(installHero(fixture), "ok");
        QCOMPARE(fixture.readFiles(installed),
                 (Files{{"models/a.mdl", "2"}, {"lua/edited.lua", "mine"}, {"lua/added.lua", "mine"}}));
        QVERIFY(!fs::exists(fixture.directory.getPath(installed + "/lua/old")));
    }

    void refusesAnotherAddonOfTheSameName() {
        const AddonFixture fixture;
        fixture.directory.writeFile(fixture.addGame("gmod") + "/addons/Hero/lua/other.lua", "other");
        fixture.directory.writeFile("hero/models/a.mdl", "1");
        RT_COMPARE_TEXT(installHero(fixture), "install.exists");
    }

    void distinguishesMovedAddonFromAnotherOne() {
        const AddonFixture fixture;
        const std::string game = fixture.addGame("gmod");
        const auto installModel = [&](const std::string& addon, const char* model) {
            fixture.directory.writeFile(addon + "/models/" + model, "1");
            return getFirstErrorCode(
                AddonFixture::runOperation(operations::installAddon, {fixture.directory.getPath(addon)}));
        };
        RT_COMPARE_TEXT(installModel("alice/pm", "alice.mdl"), "ok");
        RT_COMPARE_TEXT(installModel("bob/pm", "bob.mdl"), "install.exists");
        RT_COMPARE_TEXT(installModel("moved/pm", "alice.mdl"), "ok");
        RT_COMPARE_TEXT(installModel(game + "/addons/in_place", "a.mdl"), "ok");
    }

    void installsVpkForL4d2() {
        const AddonFixture fixture;
        fixture.addGame("gmod");
        const std::string archive = fixture.addGame("l4d2") + "/addons/hero.vpk";
        fixture.directory.writeFile("hero/addoninfo.txt", "AddonInfo { }");
        for (const char* content : {"1", "22"}) {
            fixture.directory.writeFile("hero/models/a.mdl", content);
            RT_COMPARE_TEXT(installHero(fixture), "ok");
            RT_COMPARE_TEXT(unwrap(FileSource().read(fixture.directory.getPath(archive) / "models/a.mdl")), content);
        }
        fixture.directory.writeFile(archive, "mine");
        RT_COMPARE_TEXT(installHero(fixture), "install.exists");
    }
};

RT_TEST_CLASS(InstallTest);

}  // namespace rigtailor::test

#include "InstallTest.moc"
