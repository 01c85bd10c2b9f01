#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/operations/game/CompileOperations.h"
#include "core/source/build/CompilerLog.h"
#include "tests/core/addon/AddonFixture.h"
#include "tests/support_source/Generate.h"
#include "tests/support_source/QcProject.h"

namespace rigtailor::test {

/// A model with a proportion trick and a ragdoll, in the root of the fixture's directory.
struct CompileFixture : AddonFixture {
    explicit CompileFixture(const std::string& firstLine = "") {
        const QcProject project{.sequences = "$cdmaterials models/hero\n$collisionjoints ragdoll.smd { $mass 60 }\n"
                                             "$hbox 1 ValveBiped.Bip01_Head1 -1 -2 -3 4 5 6\n"
                                             "$attachment eyes ValveBiped.Bip01_Head1 7 8 9\n"};
        directory.writeFile("ragdoll.smd", formatMeshSmd({project.bones.begin(), project.bones.begin() + 3}));
        directory.writeFile("lua/autorun/hero.lua", "lua");
        directory.writeFile("materials/Hero/skin.vmt", "material");
        qc = project.writeTo(directory);
        unwrap(patchTrick(qc));
        directory.writeFile("model.qc", firstLine + "\n" + directory.readFile("model.qc"));
        arguments = {.paths = {qc}, .addonDirectory = directory.getPath("addon"), .compiler = {getMockCompiler()}};
    }

    operations::Response<operations::CompileReply> compileQcs(const JobControl& job = {}) const {
        return runOperation(operations::compileModels, arguments, job);
    }

    void replaceText(std::string_view name, const QString& before, const QString& after) const {
        QString text = QString::fromStdString(directory.readFile(name));
        if (!text.contains(before)) {
            throw std::runtime_error("The file does not contain " + before.toStdString());
        }
        directory.writeFile(name, text.replace(before, after).toStdString());
    }

    fs::path qc;
    operations::CompileArguments arguments;
};

class CompileTest : public QObject {
    Q_OBJECT

    static bool isRunning(std::string_view process) {
        QFile file(QString("/proc/%1/stat").arg(QString::fromUtf8(process)));
        return file.open(QIODevice::ReadOnly) && !file.readAll().contains(") Z ");
    }

private slots:
    void assemblesVerifiedAddon() {
        const CompileFixture fixture;
        const std::string game = fixture.addGame("gmod");
        std::vector<std::string> steps;
        const auto response =
            fixture.compileQcs({.progress = [&](double, std::string_view step) { steps.emplace_back(step); }});
        RT_COMPARE_TEXT(getFirstErrorCode(response), "ok");
        QVERIFY(response.reply->isVerified());
        QVERIFY(std::ranges::contains(steps, "Completed \"model.qc\""));
        QVERIFY(contains(unwrap(FileSource().read(response.reply->log)), game));
        std::string suffixes;
        for (const auto& [path, bytes] : fixture.readFiles("addon")) {
            suffixes += path.starts_with("models/") ? path.substr(path.find('.')) + ' ' : path + ' ';
        }
        RT_COMPARE_TEXT(suffixes, "addon.json lua/autorun/hero.lua materials/hero/skin.vmt .dx90.vtx .mdl .phy .vvd ");
        QCOMPARE(fixture.readFiles("tmp").size(), 1U);  // The log.
        QCOMPARE(fixture.readFiles(game).size(), 1U);
    }

    void removesStaleFilesAndKeepsUserEdits() {
        const CompileFixture fixture;
        const fs::path mdl = fixture.compileQcs().reply->models.at(0).mdl;
        fixture.directory.writeFile("addon/materials/hero/skin.vmt", "edited");
        fixture.directory.writeFile("addon/lua/mine.lua", "mine");
        fs::remove_all(fixture.directory.getPath("lua"));
        fixture.replaceText("model.qc", "$collisionjoints", "// ");
        RT_COMPARE_TEXT(getFirstErrorCode(fixture.compileQcs()), "ok");
        QVERIFY(!fs::exists(fs::path(mdl).replace_extension(".phy")));
        QCOMPARE(fixture.readFiles("addon/lua"), (std::map<std::string, std::string>{{"mine.lua", "mine"}}));
        RT_COMPARE_TEXT(fixture.directory.readFile("addon/.rigtailor/backups/materials/hero/skin.vmt.bak"), "edited");
    }

    void leavesAddonUnchangedAfterFailure() {
        for (const auto& [behavior, code] : {std::pair("error", "compile.error"),
                                             {"crash", "compile.failed"},
                                             {"silent-crash", "compile.error"},
                                             {"no-vtx", "compile.missing-file"},
                                             {"wrong-checksum", "compile.checksum"}}) {
            const CompileFixture fixture("// First line");
            QVERIFY(fixture.compileQcs().reply->isAssembled);
            const auto before = fixture.readFiles("addon");
            fixture.replaceText("model.qc", "First line", QString("mock: ") + behavior);
            fixture.directory.writeFile("lua/autorun/hero.lua", "changed");
            const auto response = fixture.compileQcs();
            RT_COMPARE_TEXT(getFirstErrorCode(response), code);
            QCOMPARE(response.exitStatus, operations::ExitStatus::Failure);
            QCOMPARE(fixture.readFiles("addon"), before);
        }
    }

    void keepsOriginalsInsideTheAddon() {
        CompileFixture fixture;
        fixture.addGame("l4d2");
        fixture.directory.writeFile("addon.json", "{}");
        fixture.arguments.addonDirectory = fixture.directory.getPath();
        for (const char* game : {"", "l4d2"}) {
            fixture.arguments.game = game;
            QVERIFY(fixture.compileQcs().reply->isAssembled);
            RT_COMPARE_TEXT(fixture.directory.readFile("addon.json"), "{}");
        }
    }

    void removesRenamedModelAndSharesTheDefaultAddon() {
        CompileFixture fixture;
        fixture.arguments.addonDirectory.clear();
        const auto first = fixture.compileQcs();
        QCOMPARE(first.reply->addonDirectory, fixture.directory.getPath("addons/test_figure"));
        QVERIFY(findByCode(first.diagnostics, "compile.missing-materials"));
        QVERIFY(findByCode(first.diagnostics, "compile.missing-lua"));
        fixture.replaceText("model.qc", "test/figure", "test/other");
        QCOMPARE(fixture.compileQcs().reply->addonDirectory, first.reply->addonDirectory);
        QVERIFY(!fs::exists(first.reply->models.at(0).mdl));
    }

    void refusesLuaOutsideTheQcDirectory() {
        const TemporaryDirectory elsewhere;
        const CompileFixture fixture;
        fs::remove_all(fixture.directory.getPath("lua"));
        fs::create_directory_symlink(elsewhere.writeFile("lua/private.lua", "private").parent_path(),
                                     fixture.directory.getPath("lua"));
        RT_COMPARE_TEXT(getFirstErrorCode(fixture.compileQcs()), "file.outside-directory");
    }

    void assemblesModelThatDiffersFromThePrediction() {
        const auto response = CompileFixture("// mock: moved-bone").compileQcs();
        RT_COMPARE_TEXT(getFirstErrorCode(response), "verify.bind-pose");
        QVERIFY(response.reply->isAssembled && !response.reply->isVerified());
    }

    void refusesModelNamesOutsideTheAddon() {
        const CompileFixture fixture;
        fixture.directory.writeFile("model.qc", "$modelname \"a\\..\\..\\..\\b.mdl\"\n$body a body.smd");
        RT_COMPARE_TEXT(getFirstErrorCode(fixture.compileQcs()), "compile.bad-model-name");
    }

    void terminatesProcessTree() {
        for (const bool isCancelled : {true, false}) {
            CompileFixture fixture("// mock: hang");
            fixture.arguments.compiler.timeoutSeconds = isCancelled ? 600 : 1;
            std::stop_source stop;
            std::string line;
            const auto watchLog = [&](double, std::string_view step) {
                if (step.starts_with("Hanging ")) {
                    line = step.substr(8);
                    std::ignore = isCancelled && stop.request_stop();
                }
            };
            RT_COMPARE_TEXT(getFirstErrorCode(fixture.compileQcs({stop.get_token(), watchLog})),
                            isCancelled ? "job.cancelled" : "compile.timeout");
            // On a loaded machine, the timeout may precede the line.
            QVERIFY(!isCancelled || !line.empty());
            RT_WAIT_UNTIL(line.empty() || std::ranges::none_of(split(line, ' '), isRunning));
            QVERIFY(!fs::exists(fixture.arguments.addonDirectory));
            QCOMPARE(fixture.readFiles("tmp").size(), isCancelled ? 0U : 1U);
        }
    }

    void reportsEachKindOfDifference() {
        for (const auto& [file, before, after, code] : std::initializer_list<std::array<const char*, 4>>{
                 {"model.qc", "$hbox 1", "$definebone Tail \"\" 0 0 0 0 0 0\n$hbox 1", "verify.bone"},
                 {"model.qc", "$hbox 1", "$hierarchy Hair ValveBiped.Bip01_Pelvis\n$hbox 1", "verify.parent"},
                 {"model.qc", "4 5 6", "4 5 6.1", "verify.hitbox"},
                 {"model.qc", "7 8 9", "7 8 9 rotate 1 0 0", "verify.attachment"},
                 {"model.qc", "$sequence proportions", "// ", "verify.delta"},
                 {"model.qc", "subtract", "noanimation subtract", "verify.unchecked"},
                 {"model.qc", "f_anm", "m_anm", "verify.include"},
                 {"model.qc", "models/hero", "models/other", "verify.material"},
                 {"model.qc", "$mass 60", "$jointskip ValveBiped.Bip01_Pelvis", "verify.solids"},
                 {"model.qc", "subtract", "scale 1.1 subtract", "verify.delta"}}) {
            const CompileFixture fixture;
            const fs::path mdl = fixture.compileQcs().reply->models.at(0).mdl;
            fixture.replaceText(file, before, after);
            const auto response = AddonFixture::runOperation(operations::verifyModel, {fixture.qc, mdl});
            RT_COMPARE_TEXT(getFirstErrorCode(response), code);
            QVERIFY(!*response.reply);
        }
    }

    void locatesErrorsWithWindowsPaths() {
        const TemporaryDirectory directory;
        const fs::path include = directory.writeFile("hero (2)/Bones.qci", "");
        const fs::path qc = directory.getPath("hero (2)/a.qc");
        const source::CompilerSetup setup{.usesWine = true};
        FileSource files;
        const auto parseLine = [&](const std::string& line) { return parseCompilerLine(line, qc, setup, files); };
        const auto error =
            parseLine("ERROR: " + toLowerCase(setup.formatCompilerPath(include)) + "(12): - bad command $x");
        QVERIFY(error && error->severity == Severity::Error && contains(error->message, "another compiler"));
        QCOMPARE(error->location.line, 12);
        QCOMPARE(parseLine("WARNING: bones.qci(3): - unused")->location.file, include);
        QCOMPARE(parseLine("Processing...WARNING: unused")->location.file, qc);
        QVERIFY(!parseLine("Processing error.smd"));
        QCOMPARE(parseUnmarkedError("bones.qci(4): unknown command", qc, setup, files)->location.line, 4);
        QVERIFY(!parseUnmarkedError("lod(4): 100 triangles", qc, setup, files));
    }

    void selectsCompilerAndLauncher() {
        const AddonFixture fixture;
        QCOMPARE(source::splitLauncherCommand(" \"a b\"/c  d \"\""), (std::vector<std::string>{"a b/c", "d", ""}));
        const auto missing = source::selectCompiler({"gmod"}, {}, "");
        QVERIFY(getErrorCode(missing) == "compile.no-compiler" && contains(missing.error().message, "Proton"));

        const source::GameInstall game{"gmod", {}, fixture.directory.writeFile("studiomdl.exe", "MZ")};
        RT_COMPARE_TEXT(getErrorCode(source::selectCompiler(game, {}, "/absent/wine")), "compile.no-launcher");
        for (const char* name : {"Proton 8.0", "Proton 10.0"}) {
            fs::permissions(fixture.directory.writeFile(std::format("library/steamapps/common/{}/proton", name), ""),
                            fs::perms::owner_all);
        }
        fixture.directory.writeFile("library/steamapps/compatdata/4000/pfx/system.reg", "");
        const QByteArray searchPath = qgetenv("PATH");
        qputenv("PATH", "/absent");
        const auto proton = source::selectCompiler(game, {}, "");
        qputenv("PATH", searchPath);
        QVERIFY(unwrap(proton).launcher.at(0).ends_with("Proton 10.0/proton"));
        QVERIFY(proton->environment.at("STEAM_COMPAT_DATA_PATH").ends_with("compatdata/4000"));
        RT_COMPARE_TEXT(proton->formatCompilerPath("/a/b c"), "Z:\\a\\b c");
    }
};

RT_TEST_CLASS(CompileTest);

}  // namespace rigtailor::test

#include "CompileTest.moc"
