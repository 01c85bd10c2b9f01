#pragma once

#include "core/base/Result.h"

#include <functional>
#include <stop_token>
#include <string_view>

namespace rigtailor::inline base {

inline Diagnostic makeCancellationError() {
    return makeError("job.cancelled", {}, "Cancelled. Nothing was changed.");
}

/// Progress reporting and cancellation for a long-running job. A default-constructed value does neither.
struct JobControl {
    std::stop_token stop;
    std::function<void(double fraction, std::string_view step)> progress;  ///< Called on the job's thread.

    /// Reports `fraction` (0 to 1) as progress. Fails with "job.cancelled" if a stop was requested.
    Status reportProgress(double fraction, std::string_view step) const {
        if (stop.stop_requested()) {
            return makeCancellationError();
        }
        if (progress) {
            progress(fraction, step);
        }
        return {};
    }

    /// Returns a control for a subtask, whose progress from 0 to 1 maps to [`from`, `to`] of this job.
    JobControl createSubrange(double from, double to) const {
        if (!progress) {
            return *this;
        }
        return {stop, [parentProgress = progress, from, to](double fraction, std::string_view step) {
                    parentProgress(from + fraction * (to - from), step);
                }};
    }
};

}  // namespace rigtailor::inline base
