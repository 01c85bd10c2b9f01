#pragma once

#include "app/live/window/WindowControl.h"

#include <QLocalServer>

namespace rigtailor::live {

/// Lets processes of the same user run commands in a `MainWindow`, which must outlive the server.
class LiveServer : public QObject {
    Q_OBJECT
public:
    static constexpr int maxClients = 64;

    /// `timeout` is the maximum time for a client to send its request.
    explicit LiveServer(ui::shell::MainWindow& window, std::chrono::milliseconds timeout = std::chrono::seconds(10));
    ~LiveServer() override { close(); }

    /// Opens the socket and writes `connectionFile`. Replaces only an empty file or a stale connection file.
    Status listen(const fs::path& connectionFile);
    /// Closes the socket and removes the connection file, unless another process has overwritten it.
    void close();

private:
    void acceptClient(QLocalSocket* socket);

    WindowControl m_control;
    QLocalServer m_server;
    std::chrono::milliseconds m_timeout;
    fs::path m_file;
    int m_pendingRequestCount = 0;  ///< Includes queued requests whose clients have disconnected.
};

}  // namespace rigtailor::live
