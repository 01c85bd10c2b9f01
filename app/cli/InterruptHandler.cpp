#include "app/cli/InterruptHandler.h"

#include <array>
#include <atomic>
#include <csignal>

namespace rigtailor::cli {
namespace {

#ifdef _WIN32
constexpr std::array interruptSignals{SIGINT, SIGTERM, SIGBREAK};
#else
constexpr std::array interruptSignals{SIGINT, SIGTERM, SIGHUP};
#endif

std::atomic<bool> isInterrupted;

/// A signal that the parent process ignores, as under nohup, stays ignored.
void setInterruptAction(void (*action)(int)) {
    for (const int number : interruptSignals) {
        if (std::signal(number, action) == SIG_IGN) {
            std::signal(number, SIG_IGN);
        }
    }
}

}  // namespace

InterruptHandler::InterruptHandler() {
    setInterruptAction([](int) { isInterrupted = true; });
    // Requesting a stop is not async-signal-safe, so a thread polls the flag.
    m_watcher = std::jthread([this](const std::stop_token& watcherStop) {
        while (!watcherStop.stop_requested() && !isInterrupted) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        m_interrupt.request_stop();
    });
}

InterruptHandler::~InterruptHandler() {
    setInterruptAction(SIG_DFL);
}

}  // namespace rigtailor::cli
