#pragma once

#include <stop_token>
#include <thread>

namespace rigtailor::cli {

/// While it exists, SIGINT, SIGTERM and SIGHUP request a stop instead of terminating the process, so that a job can
/// terminate its child processes and remove its temporary files.
class InterruptHandler {
public:
    InterruptHandler();
    ~InterruptHandler();
    InterruptHandler(const InterruptHandler&) = delete;
    InterruptHandler& operator=(const InterruptHandler&) = delete;

    std::stop_token getStopToken() const { return m_interrupt.get_token(); }

private:
    std::stop_source m_interrupt;
    std::jthread m_watcher;
};

}  // namespace rigtailor::cli
