#include "app/live/link/Client.h"

#include "app/live/link/ConnectionFile.h"
#include "app/live/link/Protocol.h"
#include "core/base/Paths.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QFileInfo>
#include <QLocalSocket>

namespace rigtailor::live {
namespace {

constexpr int greetingTimeoutMs = 30'000;

/// Whether `socket` and `file` have the same owner. After the GUI exits, another user could reuse the socket name.
bool hasSameOwner([[maybe_unused]] const std::string& socket, [[maybe_unused]] const fs::path& file) {
#ifdef Q_OS_WIN
    return true;  // Qt reports no owner on Windows, and querying a pipe would open it.
#else
    return QFileInfo(QString::fromStdString(socket)).ownerId() ==
           QFileInfo(QString::fromStdString(formatPath(file))).ownerId();
#endif
}

Status connectToWindow(QLocalSocket& socket, const fs::path& file) {
    RT_TRY(const std::string name, readSocketName(file));
    if (hasSameOwner(name, file)) {
        socket.connectToServer(QString::fromStdString(name));
    }
    if (socket.state() == QLocalSocket::UnconnectedState || !socket.waitForConnected(greetingTimeoutMs)) {
        return makeError("live.stale", {file},
                         "The GUI that wrote this connection file has closed, or is another user's. Start "
                         "one with `rigtailor --listen FILE`.");
    }
    return {};
}

std::optional<std::string> readLine(QLocalSocket& socket, QDeadlineTimer deadline = QDeadlineTimer::Forever) {
    while (!socket.canReadLine()) {
        if (deadline.hasExpired() ||
            (!socket.waitForReadyRead(static_cast<int>(deadline.remainingTime())) && !socket.canReadLine())) {
            return std::nullopt;
        }
    }
    return socket.readLine().toStdString();
}

Result<commands::CommandResult> sendRequest(QLocalSocket& socket, const fs::path& file, const std::string& request) {
    if (request.size() > maxRequestBytes) {
        return makeRequestTooLargeError();
    }
    RT_CHECK(connectToWindow(socket, file));
    if (const auto line = readLine(socket, QDeadlineTimer(greetingTimeoutMs)); line != greeting) {
        const auto message =
            "The GUI does not respond, or runs another version of RigTailor. The command was not sent.";
        return parseResponse(line.value_or(""))
            .value_or(commands::CommandResult::fromError(makeError("live.no-answer", {file}, message)));
    }
    socket.write(request.data(), std::ssize(request));
    if (std::optional<commands::CommandResult> result = parseResponse(readLine(socket).value_or(""))) {
        return *std::move(result);
    }
    return makeError("live.closed", {file}, "The GUI closed before it responded. The command may or may not have run.");
}

}  // namespace

commands::CommandResult runInWindow(const fs::path& connectionFile, const std::string& command, const Json& arguments,
                                    const EventSink& sink) {
    // QLocalSocket requires a QCoreApplication, even for blocking calls.
    std::string program = "rigtailor-cli";
    std::array<char*, 2> argv{program.data(), nullptr};
    int argc = 1;
    std::optional<QCoreApplication> application;
    if (QCoreApplication::instance() == nullptr) {
        application.emplace(argc, argv.data());
    }
    QLocalSocket socket;
    auto result = sendRequest(socket, connectionFile, serializeRequest(command, arguments, toAbsolutePath({})));
    if (!result) {
        return commands::CommandResult::fromError(result.error());
    }
    if (command != eventsCommand || result->isError()) {
        return *std::move(result);
    }
    for (auto line = readLine(socket); line && sink(*line);) {
        line = readLine(socket);
    }
    return {};
}

bool isWindowListening(const fs::path& connectionFile) {
    QLocalSocket socket;
    return static_cast<bool>(connectToWindow(socket, connectionFile));
}

}  // namespace rigtailor::live
