#pragma once

#include "core/base/JobControl.h"
#include "core/base/Parallel.h"

#include <thread>

namespace rigtailor::fbx {

/// As `runInParallel`, with cancellation. Only the calling thread reports progress, as `JobControl` requires.
inline Status runJobTasks(size_t count, const JobControl& job, std::string_view step,
                          const std::function<Status(size_t index)>& task) {
    const std::thread::id jobThread = std::this_thread::get_id();
    return runInParallel(count, [&](size_t index) -> Status {
        if (std::this_thread::get_id() == jobThread) {
            RT_CHECK(job.reportProgress(1.0 * index / count, step));
        }
        return job.stop.stop_requested() ? makeCancellationError() : task(index);
    });
}

/// Stores the value of `result` in `target`, or returns its error.
template <class T>
Status assignResult(T& target, Result<T> result) {
    RT_TRY(target, std::move(result));
    return {};
}

}  // namespace rigtailor::fbx
