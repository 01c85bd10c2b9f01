#include "app/live/window/LiveConnection.h"

#include "app/live/link/Protocol.h"
#include "ui/session/QtText.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace rigtailor::live {
namespace {

/// Whether an object in `value` has more than 4,096 keys. Parsing `Json` takes quadratic time in the key count.
bool hasTooManyKeys(const QJsonValue& value) {
    const QJsonObject object = value.toObject();
    const QJsonArray array = value.toArray();
    const auto exceedsLimit = [](const QJsonValue& child) { return hasTooManyKeys(child); };
    return object.size() > 4096 || std::any_of(object.begin(), object.end(), exceedsLimit) ||
           std::any_of(array.begin(), array.end(), exceedsLimit);
}

Status checkRequest(const QJsonObject& request) {
    constexpr int maxNameLength = 200;
    const QString command = request["command"].toString();
    const QJsonValue arguments = request["arguments"];
    const QJsonValue directory = request["folder"];
    if (command.isEmpty() || command.size() > maxNameLength || !(arguments.isUndefined() || arguments.isObject()) ||
        !(directory.isUndefined() || ui::toFsPath(directory.toString()).has_root_directory())) {
        return makeError("live.bad-request", {},
                         "Send one line of JSON: an object with a 'command' name, and if needed an object of "
                         "'arguments' and an absolute 'folder'.");
    }
    return hasTooManyKeys(arguments) ? Status(makeRequestTooLargeError()) : Status();
}

}  // namespace

LiveConnection::LiveConnection(QLocalSocket* socket, std::chrono::milliseconds timeout, QObject* parent)
    : QObject(parent), m_socket(socket) {
    socket->setParent(this);
    socket->setReadBufferSize(maxRequestBytes);
    m_deadline.setSingleShot(true);
    m_deadline.setInterval(timeout);
    connect(socket, &QLocalSocket::disconnected, this, &QObject::deleteLater);
    connect(&m_deadline, &QTimer::timeout, this, &LiveConnection::terminateConnection);
}

void LiveConnection::startReading() {
    connect(m_socket, &QLocalSocket::readyRead, this, &LiveConnection::readRequest);
    m_socket->write(QByteArrayView(greeting).toByteArray());
    m_deadline.start();
    readRequest();
}

void LiveConnection::readRequest() {
    if (m_phase != Phase::Reading) {
        return;  // Further input stays in the socket's fixed-size buffer.
    }
    const qsizetype searchStart = m_received.size();
    m_received += m_socket->readAll();
    const qsizetype end = m_received.indexOf('\n', searchStart);
    if ((end < 0 ? m_received.size() : end) >= maxRequestBytes) {
        sendResponse(commands::CommandResult::fromError(makeRequestTooLargeError()));
    } else if (end >= 0) {
        const QJsonObject request = QJsonDocument::fromJson(m_received.first(end)).object();
        if (const Status checked = checkRequest(request); !checked) {
            sendResponse(commands::CommandResult::fromError(checked.error()));
            return;
        }
        const std::string command = request["command"].toString().toStdString();
        m_phase = Phase::Running;
        m_deadline.stop();
        m_isEventStream = command == eventsCommand;
        emit requested({command, QJsonDocument(request["arguments"].toObject()).toJson().toStdString(),
                        ui::toFsPath(request["folder"].toString())});
    }
}

void LiveConnection::sendResponse(const commands::CommandResult& result) {
    m_received.clear();
    m_phase = m_isEventStream && !result.isError() ? Phase::Streaming : Phase::Closing;
    if (m_socket->state() == QLocalSocket::ConnectedState) {
        m_socket->write(QByteArray::fromStdString(serializeResponse(result)));
    }
    if (m_phase == Phase::Closing) {
        m_deadline.start();
        m_socket->disconnectFromServer();
    }
}

void LiveConnection::sendEvent(const QByteArray& line) {
    constexpr int maxBacklogBytes = 1 << 20;
    if (m_phase == Phase::Streaming && m_socket->state() == QLocalSocket::ConnectedState) {
        m_socket->write(line);
        if (m_socket->bytesToWrite() > maxBacklogBytes) {
            terminateConnection();
        }
    }
}

void LiveConnection::terminateConnection() {
    if (m_phase != Phase::Reading) {
        m_phase = Phase::Closing;
        m_socket->abort();
        deleteLater();
        return;
    }
    m_socket->waitForReadyRead(0);  // The timeout may be due to a busy GUI thread, so read pending data.
    if (m_phase == Phase::Reading) {
        sendResponse(commands::CommandResult::fromError(
            makeError("live.bad-request", {}, "Timed out waiting for a complete request. End it with a line feed.")));
    }
}

}  // namespace rigtailor::live
