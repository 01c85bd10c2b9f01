#include "core/base/Paths.h"
#include "core/commands/CommandRun.h"
#include "tests/support/Test.h"
#include "tests/support/TexturedObj.h"

#include <nlohmann/json.hpp>

namespace rigtailor::test {

using namespace operations;

class FileAccessTest : public QObject {
    Q_OBJECT

    /// Uses `m_directory` as the request's working directory.
    commands::CommandResult runCommand(std::string command, const Json& arguments) {
        return commands::runCommand(m_session, {std::move(command), arguments.dump(), m_directory->getPath()});
    }

    size_t countExportedTextures(Json arguments = {{"asset_id", 1}}) {
        arguments["out"] = "out.glb";
        fs::remove(m_directory->getPath("out.glb"));
        runCommand("model.convert", arguments);
        return unwrap(openAsset(m_directory->getPath("out.glb"))).model->textures.size();
    }

    std::optional<TemporaryDirectory> m_directory;
    Session m_session;

private slots:
    void init() {
        writeObjWithOutsideTexture(m_directory.emplace());
        m_session = Session();
    }

    void scopesTextureDirectoryToOneCommand() {
        QVERIFY(findByCode(runCommand("model.open", {{"path", "pack/hero/hero.obj"}}).diagnostics,
                           "texture.outside-directory"));
        QCOMPARE(countExportedTextures({{"asset_id", 1}, {"texture_directory", "pack/art"}}), 1U);
        QCOMPARE(countExportedTextures(), 0U);
        const auto batch = runCommand("model.check", {{"paths", "pack"}, {"texture_directory", "pack/art"}});
        QCOMPARE(batch.exitStatus, ExitStatus::Success);
        QVERIFY(!findByCode(batch.diagnostics, "texture.outside-directory"));
        const auto missing = runCommand("model.inspect", {{"asset_id", 1}, {"texture_directory", "typo"}});
        RT_COMPARE_TEXT(missing.diagnostics.back().code, "file.missing");
    }

    void requiresGrantForProjectTextureDirectory() {
        runCommand("model.open", {{"path", "pack/hero/hero.obj"}});
        runCommand("model.add_texture_directory", {{"asset_id", 1}, {"texture_directory", "pack/art"}});
        QCOMPARE(countExportedTextures(), 1U);
        runCommand("project.save", {{"path", "work.rigtailor"}});
        QCOMPARE(Json::parse(m_directory->readFile("work.rigtailor"))["models"][0]["texture_directories"].dump(),
                 R"(["pack/art"])");
        runCommand("edit.undo", Json::object());
        QCOMPARE(countExportedTextures(), 0U);
        unwrap(saveTextureGrants(m_directory->getPath("user"), m_session.textureGrants()));

        m_session = Session();
        runCommand("project.open", {{"path", "work.rigtailor"}});
        QCOMPARE(countExportedTextures(), 0U);
        m_session.addTextureGrants(loadTextureGrants(m_directory->getPath("user")));
        QCOMPARE(countExportedTextures(), 1U);
    }

    void rejectsNonImageFilesOutsideTheModelDirectory() {
        m_directory->writeFile("pack/data.bin", "data");
        m_directory->writeFile("pack/other.mtl", "newmtl skin\n");
        const auto gltfText = R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": 4, "uri": "../data.bin"}]})";
        m_directory->writeFile("pack/hero/a.gltf", gltfText);
        m_directory->writeFile("pack/hero/b.obj", "mtllib ../other.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        m_directory->writeFile("pack/cap/c.mhclo", "basemesh hm08\nobj_file ../hero/hero.obj\nverts 0\n1\n2\n3\n");
        for (const char* path : {"pack/hero/a.gltf", "pack/hero/b.obj", "pack/cap/c.mhclo"}) {
            const auto result = runCommand("model.inspect", {{"path", path}, {"texture_directory", "pack"}});
            QCOMPARE(result.exitStatus, ExitStatus::Error);
            RT_COMPARE_TEXT(result.diagnostics.back().code, "file.outside-directory");
        }
    }

    void resolvesPathsInTextArgumentsAgainstTheRequest() {
        runCommand("sample.write", {{"out", "source"}});
        runCommand("model.convert", {{"path", "source/mannequin.qc"}, {"out", "skeleton.smd"}});
        runCommand("model.convert", {{"path", "source/mannequin.qc"}, {"out", "clip.smd"}, {"clip", 0}});
        for (const char* command : {"model.check", "proportions.generate", "game.simulate"}) {
            const Json arguments{{"paths", "source/mannequin.qc"}, {"reference", "skeleton.smd"}, {"dry_run", true}};
            QVERIFY2(runCommand(command, arguments).exitStatus != ExitStatus::Error, command);
        }
        QVERIFY(!runCommand("game.simulate", {{"paths", "source/mannequin.qc"}, {"clip", "clip.smd"}}).isError());
        const Json open{{"command", "model.open"}, {"arguments", {{"path", "source/mannequin.qc"}}}};
        QCOMPARE(runCommand("edit.group", {{"edits", Json::array({open})}}).exitStatus, ExitStatus::Success);
        runCommand("animation.retarget_set", {{"source_asset_id", 1}, {"source_pose", "skeleton.smd"}});
        QCOMPARE_EQ(m_session.project().find(1)->retarget.referencePose.file, m_directory->getPath("skeleton.smd"));
    }

    void rejectsAnOutputExtensionThatContradictsTheFormat() {
        runCommand("sample.write_retarget", {{"out", "."}});
        runCommand("model.open", {{"path", "tall.glb"}});
        const auto exportMap = [&](const char* kind, const char* output) {
            return runCommand("model.map", {{"asset_id", 1}, {"export", kind}, {"out", output}}).exitStatus;
        };
        for (const auto& [kind, valid, invalid] : {std::tuple{"json", "a.JSON", "model.qc"},
                                                   {"godot", "a.tres", "a.glb"},
                                                   {"unity", "a.ht", "b.json"},
                                                   {"tpose", "b.glb", "a.smd"}}) {
            QCOMPARE(exportMap(kind, valid), ExitStatus::Success);
            QCOMPARE(exportMap(kind, invalid), ExitStatus::Error);
            QVERIFY(!fs::exists(m_directory->getPath(invalid)));
        }
        RT_COMPARE_TEXT(runCommand("pose.save", {{"asset_id", 1}, {"out", "model.qc"}}).diagnostics.back().code,
                        "pose.unknown-format");
    }
};

RT_TEST_CLASS(FileAccessTest);

}  // namespace rigtailor::test

#include "FileAccessTest.moc"
