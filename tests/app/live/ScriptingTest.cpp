#include "app/live/link/ConnectionFile.h"
#include "core/builtin/SampleModel.h"
#include "core/commands/Command.h"
#include "tests/app/live/LiveWindow.h"
#include "tests/support/RigBuilder.h"

#include <QSemaphore>

namespace rigtailor::test {

class ScriptingTest : public QObject {
    Q_OBJECT

private slots:
    void init() { clearUserData(); }

    void appliesEditsWithSharedUndoHistory() {
        LiveWindow live;
        const fs::path workingDirectory = fs::current_path();
        writeAsGltf(live.directory, "zwölf/chain.glb", createChainModel());
        QCOMPARE(live.sendCommand("model.open", R"({"path": "zwölf/chain.glb"})").reply["asset_id"].toInt(), 1);
        QCOMPARE(live.viewport().drawList().instances.size(), 1U);
        live.pressKeys(QKeySequence::Undo);
        QVERIFY(live.sendCommand("window.state").reply["models"].toArray().isEmpty());
        QCOMPARE(live.sendCommand("edit.redo").status, 0);
        QCOMPARE(live.sendCommand("project.save", R"({"path": "work.rigtailor"})").status, 0);
        QVERIFY(fs::exists(live.directory.getPath("work.rigtailor")));
        QCOMPARE_EQ(fs::current_path(), workingDirectory);
    }

    void matchesStandaloneCliOutput() {
        const LiveWindow live;
        writeSampleQc(live.directory);
        for (const char* format : {"text", "json"}) {
            for (const char* json : {R"({"paths": "model"})", R"({"paths": "missing.qc"})", R"({"color": 1})"}) {
                QStringList arguments{"command", "model.check", "--json", json, "--format", format};
                QProcess standalone;
                QProcess connected;
                startProgram(standalone, "rigtailor-cli", live.directory, arguments);
                startProgram(connected, "rigtailor-cli", live.directory, arguments << "--connect" << "window.json");
                QCOMPARE(waitForExitStatus(connected), waitForExitStatus(standalone));
                QCOMPARE(connected.readAllStandardOutput(), standalone.readAllStandardOutput());
            }
        }
    }

    void controlsWindowAndTakesScreenshot() {
        LiveWindow live;
        QCOMPARE(live.sendCommand("playback.play").getCode(), "playback.nothing-to-play");
        const Model sample = builtin::buildSampleModel();
        live.dropFiles({writeAsGltf(live.directory, "sample.glb", sample),
                        writeAsGltf(live.directory, "chain.glb", createChainModel())});
        QCOMPARE(live.sendCommand("window.workspace", R"({"name": "inspect"})").reply["workspace"], "inspect");
        QCOMPARE(live.sendCommand("window.select", R"({"asset_id": 1, "bone": "ValveBiped.Bip01_Head1"})").status, 0);
        RT_COMPARE_TEXT(live.getSelectedBoneName(), "ValveBiped.Bip01_Head1");
        QCOMPARE(live.sendCommand("playback.clip", R"({"clip": 1})").reply["clip"].toString(),
                 ui::toQString(sample.clips[1].name));
        QCOMPARE(live.sendCommand("playback.seek", R"({"seconds": 0.2})").reply["frame"].toInt(), 6);
        QVERIFY(live.getLabelText("frameCounter").contains("Frame 6"));
        QCOMPARE(live.sendCommand("playback.play", R"({"speed": 0.3})").status, 0);
        QVERIFY(live.context.playback.isPlaying() && live.context.playback.speed() == 0.3F);
        QCOMPARE(live.sendCommand("playback.pause").reply["playing"], QJsonValue(false));
        QCOMPARE(live.sendCommand("window.screenshot", R"({"path": "shots/now.png"})").status, 0);
        QCOMPARE(QImage(ui::toQtPath(live.directory.getPath("shots/now.png"))).size(), live.window.size());

        const QJsonObject before = live.sendCommand("window.state").reply;
        for (const auto& [command, json, expectedText] :
             {std::tuple{"window.workspace", R"({"name": "paint"})", "paint"},
              {"window.select", R"({"asset_id": 2, "bone": "tail"})", "tail"},
              {"window.select", R"({"asset_id": 77})", "77"},
              {"playback.clip", R"({"clip": "moonwalk"})", "moonwalk"},
              {"playback.seek", R"({"frame": 9000})", "frame"},
              {"playback.play", R"({"speed": 0})", "speed"},
              {"window.screenshot", R"({"path": "sample.glb"})", ".png"}}) {
            const ScriptResult run = live.sendCommand(command, json);
            QVERIFY2(run.status == 2 && run.getMessage().contains(expectedText), json);
        }
        QCOMPARE(live.sendCommand("window.state").reply, before);
    }

    void handlesEveryPlaybackCommand() {
        const LiveWindow live;
        for (const commands::Command& command : commands::getCommands()) {
            if (command.kind == commands::CommandKind::Playback && command.name != "events") {
                const QString code = live.sendCommand(ui::toQString(command.name)).getCode();
                QVERIFY2(!code.startsWith("live."), command.name.c_str());
            }
        }
    }

    void queuesOnlyEditsBehindRunningJob() {
        LiveWindow live;
        const auto semaphore = std::make_shared<QSemaphore>();
        live.context.jobs.enqueueJob(
            {"Slow", {}, [semaphore](const JobControl&) { semaphore->tryAcquire(1, hangTimeoutMs); }, [](bool) {}});
        QProcess edit;
        startProgram(edit, "rigtailor-cli", live.directory, {"command", "project.new", "--connect", "window.json"});
        QCOMPARE(live.sendCommand("window.workspace", R"({"name": "map"})").status, 0);
        QCOMPARE(live.sendCommand("montage_playing", R"({"id": 1})").getCode(), "command.unknown-asset");
        QCOMPARE(edit.state(), QProcess::Running);
        semaphore->release();
        QCOMPARE(waitForExitStatus(edit), 0);
    }

    void streamsNotifiesUntilWindowCloses() {
        auto live = std::make_unique<LiveWindow>();
        QProcess stream;
        startProgram(stream, "rigtailor-cli", live->directory, {"command", "events", "--connect", "window.json"});
        const auto fireNotifyAndPoll = [&] {
            emit live->context.notifyFired(3, "mag\nout", 0.3F);
            return stream.canReadLine();
        };
        QVERIFY(QTest::qWaitFor(fireNotifyAndPoll, hangTimeoutMs));
        QCOMPARE(stream.readLine(), "{\"id\":3,\"name\":\"mag\\nout\",\"time\":0.3}\n");
        live.reset();
        QCOMPARE(waitForExitStatus(stream), 0);
    }

    void listensAfterLoadingAndCleansUp() {
        const TemporaryDirectory directory;
        writeAsGltf(directory, "chain.glb", createChainModel());
        const QStringList arguments{"chain.glb", "--listen", "window.json"};
        QProcess killed;
        startProgram(killed, "rigtailor", directory, arguments);
        RT_WAIT_UNTIL(fs::exists(directory.getPath("window.json")));
        QCOMPARE(runScript(directory, "window.state").reply["asset_id"].toInt(), 1);
        QProcess second;
        startProgram(second, "rigtailor", directory, arguments);
        QCOMPARE(waitForExitStatus(second), 2);
        QVERIFY(second.readAllStandardError().contains("Another window"));
        killed.kill();
        waitForExitStatus(killed);
        QCOMPARE(runScript(directory, "window.state").getCode(), "live.stale");
        QLocalServer::removeServer(ui::toQString(unwrap(live::readSocketName(directory.getPath("window.json")))));

        startProgram(second, "rigtailor", directory, arguments);
        RT_WAIT_UNTIL(runScript(directory, "window.state").status == 0);
        second.terminate();
        waitForExitStatus(second);
        QCOMPARE(runScript(directory, "window.state").getCode(), "live.no-window");
    }

    void rejectsMalformedConnectionFile() {
        LiveWindow live;
        live.server.close();
        const fs::path file = live.directory.getPath("window.json");
        QVERIFY(!fs::exists(file));
        for (const char* text : {"{\"rigtailor_live\": 1, \"sock", "[1]", R"({"rigtailor_live": 1, "socket": 4})"}) {
            unwrap(commitFiles({{file, text, Backup::None}}));
            const ScriptResult run = live.sendCommand("edit.undo");
            QCOMPARE(run.status, 2);
            QCOMPARE(run.getCode(), "live.bad-file");
            RT_COMPARE_TEXT(getErrorCode(live.server.listen(file)), "live.bad-file");
        }
    }
};

RT_TEST_CLASS(ScriptingTest);

}  // namespace rigtailor::test

#include "ScriptingTest.moc"
