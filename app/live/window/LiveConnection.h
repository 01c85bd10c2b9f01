#pragma once

#include "core/commands/CommandRun.h"

#include <QLocalSocket>
#include <QTimer>

namespace rigtailor::live {

/// A connection to an untrusted client, which may send malformed or endless data or never read. It deletes itself when
/// the client disconnects.
class LiveConnection : public QObject {
    Q_OBJECT
public:
    /// Takes ownership of `socket`. `timeout` applies separately to reading the request and to writing the response.
    LiveConnection(QLocalSocket* socket, std::chrono::milliseconds timeout, QObject* parent);

    /// Sends the greeting and starts reading the request.
    void startReading();
    void sendResponse(const commands::CommandResult& result);
    /// Sends `line` if the client requested events. Disconnects a client whose backlog exceeds 1 MiB.
    void sendEvent(const QByteArray& line);

signals:
    void requested(const rigtailor::commands::Request& request);

private:
    enum class Phase { Reading, Running, Streaming, Closing };

    void readRequest();
    void terminateConnection();

    QLocalSocket* m_socket;
    QTimer m_deadline;
    Phase m_phase = Phase::Reading;
    QByteArray m_received;
    bool m_isEventStream = false;
};

}  // namespace rigtailor::live
