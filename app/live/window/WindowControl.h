#pragma once

#include "core/commands/CommandRun.h"
#include "ui/shell/MainWindow.h"

namespace rigtailor::live {

/// Executes a script's requests in the GUI.
class WindowControl : public QObject {
public:
    using ResponseCallback = std::function<void(const commands::CommandResult&)>;

    explicit WindowControl(ui::shell::MainWindow& window) : m_window(window) {}

    /// Calls `respond` once, synchronously or later, unless this object is destroyed first. Playback commands run
    /// immediately; other commands enter the window's job queue.
    void runRequest(const commands::Request& request, const ResponseCallback& respond);

private:
    void startCommand(const commands::Request& request, const ResponseCallback& respond);
    void runPlayback(const commands::Request& request, const ResponseCallback& respond);
    void takeScreenshot(const fs::path& path, const ResponseCallback& respond);
    /// Calls `callback` once the job queue is empty.
    void runWhenIdle(const std::function<void()>& callback);

    ui::shell::MainWindow& m_window;
};

}  // namespace rigtailor::live
