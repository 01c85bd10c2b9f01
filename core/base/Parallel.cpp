#include "core/base/Parallel.h"

#include <atomic>
#include <future>
#include <thread>

namespace rigtailor::inline base {

Status runInParallel(size_t count, const std::function<Status(size_t index)>& task) {
    struct Failure {
        size_t index;
        Status status;
    };
    static thread_local bool isWorker = false;
    const size_t threadCount = isWorker ? 1 : std::min<size_t>(std::thread::hardware_concurrency(), count);
    std::atomic<size_t> nextIndex = 0;
    const auto runWorker = [&]() -> Failure {
        const auto restoreFlag = [previous = isWorker](bool* flag) { *flag = previous; };
        const std::unique_ptr<bool, decltype(restoreFlag)> flagGuard(&isWorker, restoreFlag);
        isWorker = isWorker || threadCount > 1;
        for (size_t index = nextIndex++; index < count; index = nextIndex++) {
            if (Status status = task(index); !status) {
                nextIndex = count;
                return {index, std::move(status)};
            }
        }
        return {count, {}};
    };
    std::vector<std::future<Failure>> workers;
    while (workers.size() + 1 < threadCount) {
        // With `deferred` allowed, the task still runs if no thread can be created.
        workers.push_back(std::async(std::launch::async | std::launch::deferred, runWorker));
    }
    Failure first = runWorker();
    for (std::future<Failure>& worker : workers) {
        if (Failure failure = worker.get(); failure.index < first.index) {
            first = std::move(failure);
        }
    }
    return first.status;
}

}  // namespace rigtailor::inline base
