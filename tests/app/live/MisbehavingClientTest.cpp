#include "app/live/link/ConnectionFile.h"
#include "app/live/window/LiveConnection.h"
#include "tests/app/live/LiveWindow.h"

#include <QFileInfo>
#include <QSemaphore>

#include <csignal>
#include <deque>

namespace rigtailor::test {
namespace {

QString getSocketName(const LiveWindow& live) {
    return ui::toQString(unwrap(live::readSocketName(live.directory.getPath("window.json"))));
}

void sendRawBytes(QLocalSocket& socket, const LiveWindow& live, const QByteArray& bytes) {
    socket.connectToServer(getSocketName(live));
    requireTrue(QTest::qWaitFor([&] { return socket.canReadLine(); }, hangTimeoutMs),
                "Timed out waiting for the server handshake");
    if (socket.state() == QLocalSocket::ConnectedState) {
        socket.write(bytes);
        socket.flush();
    }
}

/// Waits for the server to disconnect, and returns the diagnostic code in the last line received.
QString readFinalErrorCode(QLocalSocket& socket) {
    requireTrue(QTest::qWaitFor([&] { return socket.state() == QLocalSocket::UnconnectedState; }, hangTimeoutMs),
                "Timed out waiting for the server to disconnect");
    const QByteArray lastLine = socket.readAll().trimmed().split('\n').back();
    return ScriptResult{.reply = QJsonDocument::fromJson(lastLine)["reply"].toObject()}.getCode();
}

qsizetype countClients(const LiveWindow& live) {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return live.server.findChildren<live::LiveConnection*>().size();
}

}  // namespace

class MisbehavingClientTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
#ifdef SIGPIPE
        std::signal(SIGPIPE, SIG_IGN);  // Qt Test resets Qt's SIGPIPE disposition for each class.
#endif
    }

    void init() { clearUserData(); }

    void restrictsSocketToOwner() {
#ifdef Q_OS_WIN
        QSKIP("A pipe has no file permissions.");
#endif
        const LiveWindow live;
        const QFileInfo socket(getSocketName(live));
        QVERIFY(socket.permission(QFile::WriteOwner));
        QVERIFY(
            !(socket.permissions() & (QFile::ReadGroup | QFile::WriteGroup | QFile::ReadOther | QFile::WriteOther)));
    }

    void rejectsMalformedRequests() {
        const LiveWindow live;
        QByteArray manyKeysRequest = "{\"command\": \"window.state\", \"arguments\": {\"a\": [{\"last\": 0";
        for (int key = 0; key < 5000; ++key) {
            manyKeysRequest += ",\"" + QByteArray::number(key) + "\":0";
        }
        const QString missingDirectory = ui::toQtPath(live.directory.getPath("missing"));
        const std::vector<std::pair<QByteArray, QString>> cases{
            {QByteArray("\0\xff\xfe", 3), "live.bad-request"},
            {"", "live.bad-request"},
            {QByteArray(100'000, '['), "live.bad-request"},
            {R"({"command": 7})", "live.bad-request"},
            {R"({"command": "edit.undo", "arguments": []})", "live.bad-request"},
            {R"({"command": "edit.undo", "folder": "relative"})", "live.bad-request"},
            {QJsonDocument(QJsonObject{{"command", "project.new"}, {"folder", missingDirectory}})
                 .toJson(QJsonDocument::Compact),
             "live.no-folder"},
            {R"({"command": "edit.levitate"})", "command.unknown"},
            {manyKeysRequest + "}]}}", "input.limit"},
            {QByteArray(1 << 20, ' '), "input.limit"},
        };
        for (const auto& [bytes, code] : cases) {
            QLocalSocket socket;
            sendRawBytes(socket, live, bytes + '\n');
            QCOMPARE(readFinalErrorCode(socket), code);
        }
        QLocalSocket oversized;
        sendRawBytes(oversized, live, QByteArray(32 << 20, 'x'));
        RT_WAIT_UNTIL_EQUAL(oversized.state(), QLocalSocket::UnconnectedState);
        QCOMPARE(live.sendCommand("window.state").status, 0);
        RT_WAIT_UNTIL_EQUAL(countClients(live), 0);
    }

    void disconnectsClientAfterTimeout() {
        const LiveWindow live(std::chrono::milliseconds(200));
        QLocalSocket socket;
        sendRawBytes(socket, live, "{\"command\": \"window.st");
        QCOMPARE(readFinalErrorCode(socket), "live.bad-request");
        RT_WAIT_UNTIL_EQUAL(countClients(live), 0);
    }

    void acceptsIdleClientsUpToLimit() {
        const LiveWindow live;
        std::deque<QLocalSocket> idle(live::LiveServer::maxClients - 1);
        for (QLocalSocket& socket : idle) {
            sendRawBytes(socket, live, "{");
        }
        QCOMPARE(live.sendCommand("window.state").status, 0);
        RT_WAIT_UNTIL_EQUAL(countClients(live), std::ssize(idle));
        sendRawBytes(idle.emplace_back(), live, "{");
        QCOMPARE(live.sendCommand("window.state").getCode(), "live.busy");
        idle.clear();
        RT_WAIT_UNTIL_EQUAL(countClients(live), 0);
        QCOMPARE(live.sendCommand("window.state").status, 0);
    }

    void limitsJobsQueuedByDisconnectedClients() {
        LiveWindow live;
        const auto semaphore = std::make_shared<QSemaphore>();
        live.context.jobs.enqueueJob(
            {"Slow", {}, [semaphore](const JobControl&) { semaphore->tryAcquire(1, hangTimeoutMs); }, [](bool) {}});
        for (int count = 0; count < live::LiveServer::maxClients; ++count) {
            QLocalSocket socket;
            sendRawBytes(socket, live, "{\"command\": \"project.new\"}\n");
        }
        RT_WAIT_UNTIL_EQUAL(countClients(live), 0);
        QCOMPARE(live.sendCommand("project.new").getCode(), "live.busy");
        semaphore->release();
        live.waitUntilIdle();
        QCOMPARE(live.sendCommand("project.new").status, 0);
    }

    void disconnectsStalledSubscriber() {
        LiveWindow live;
        QLocalSocket socket;
        sendRawBytes(socket, live, "{\"command\": \"events\"}\n");
        RT_WAIT_UNTIL(socket.peek(1000).contains("status"));
        socket.setReadBufferSize(1);
        QCOMPARE(countClients(live), 1);
        for (int count = 0; count < 300; ++count) {
            emit live.context.notifyFired(1, QString(10'000, 'n'), 0);
            QCoreApplication::processEvents();
        }
        QCOMPARE(countClients(live), 0);
    }
};

RT_TEST_CLASS(MisbehavingClientTest);

}  // namespace rigtailor::test

#include "MisbehavingClientTest.moc"
