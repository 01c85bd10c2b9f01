#include "app/live/window/LiveServer.h"

#include "app/live/link/Client.h"
#include "app/live/link/ConnectionFile.h"
#include "app/live/window/LiveConnection.h"
#include "core/base/Paths.h"
#include "ui/session/QtText.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QPointer>
#include <QUuid>

#include <cmath>

namespace rigtailor::live {
namespace {

Status checkReplaceable(const fs::path& file) {
    std::error_code ignored;
    if (!fs::exists(file, ignored) || fs::file_size(file, ignored) == 0) {
        return {};
    }
    if (!readSocketName(file)) {
        return makeError("live.bad-file", {file},
                         "This is not a connection file, so it was not replaced. Delete it, or choose another name.");
    }
    if (isWindowListening(file)) {
        return makeError("live.in-use", {file},
                         "Another window is listening with this file. Close it, or choose another name.");
    }
    return {};
}

}  // namespace

LiveServer::LiveServer(ui::shell::MainWindow& window, std::chrono::milliseconds timeout)
    : m_control(window), m_timeout(timeout) {
    m_server.setSocketOptions(QLocalServer::UserAccessOption);
    connect(&m_server, &QLocalServer::newConnection, this, [this] {
        while (QLocalSocket* socket = m_server.nextPendingConnection()) {
            acceptClient(socket);
        }
    });
    connect(&window.context(), &ui::EditorContext::notifyFired, this,
            [this](AssetId model, const QString& name, double seconds) {
                const QJsonObject event{{"id", model}, {"name", name}, {"time", std::round(seconds * 1e4) / 1e4}};
                const QByteArray line = QJsonDocument(event).toJson(QJsonDocument::Compact) + '\n';
                for (LiveConnection* client : findChildren<LiveConnection*>()) {
                    client->sendEvent(line);
                }
            });
}

Status LiveServer::listen(const fs::path& connectionFile) {
    RT_CHECK(checkReplaceable(connectionFile));
    if (!m_server.listen(socketPrefix + QUuid::createUuid().toString(QUuid::Id128).right(16))) {
        return makeError("live.cannot-listen", {},
                         "The GUI cannot open a local socket (" + m_server.errorString().toStdString() +
                             "). Check that the temporary directory is writable and has a short path.");
    }
    m_file = toAbsolutePath(connectionFile);
    RT_CHECK(commitFiles({{m_file, serializeConnectionFile(m_server.fullServerName().toStdString()), Backup::None}}));
    return {};
}

void LiveServer::close() {
    if (!m_server.isListening()) {
        return;
    }
    if (const auto name = readSocketName(m_file); name && ui::toQString(*name) == m_server.fullServerName()) {
        std::error_code ignored;
        fs::remove(m_file, ignored);
    }
    m_server.close();
}

void LiveServer::acceptClient(QLocalSocket* socket) {
    auto* client = new LiveConnection(socket, m_timeout, this);
    if (findChildren<LiveConnection*>().size() > maxClients || m_pendingRequestCount >= maxClients) {
        client->sendResponse(commands::CommandResult::fromError(makeError(
            "live.busy", {}, "The GUI has too many clients or waiting commands. Try again when some have ended.")));
        return;
    }
    const auto respond = [this, guard = QPointer(client)](const commands::CommandResult& result) {
        --m_pendingRequestCount;
        if (guard) {
            guard->sendResponse(result);
        }
    };
    connect(client, &LiveConnection::requested, this, [this, respond](const commands::Request& request) {
        ++m_pendingRequestCount;
        m_control.runRequest(request, respond);
    });
    client->startReading();
}

}  // namespace rigtailor::live
