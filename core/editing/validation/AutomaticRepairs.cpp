#include "core/editing/validation/AutomaticRepairs.h"

#include <algorithm>

namespace rigtailor::editing {

Result<RepairedRig> applyAutomaticRepairs(Model model, const SourceLocation& location, const MapProvider& getMap,
                                          const JobControl& job) {
    constexpr int maxAttemptCount = 3;  // Per code. A size can be wrong by two unit factors.
    RepairedRig result{std::move(model)};
    std::map<std::string, int> attemptCounts;
    const auto isPending = [&](const Diagnostic& diagnostic) {
        return diagnostic.repair && std::any_cast<const RigRepair&>(diagnostic.repair->action).isAutomatic &&
               attemptCounts[diagnostic.code] < maxAttemptCount;
    };
    Diagnostics remaining = validateRig(result.model, location, getMap(result.model));
    for (const Diagnostic& diagnostic : remaining | std::views::filter(isPending)) {
        result.codes.push_back(diagnostic.code);
    }
    for (auto next = std::ranges::find_if(remaining, isPending); next != remaining.end();
         next = std::ranges::find_if(remaining, isPending)) {
        const EditStack& edits = std::any_cast<const RigRepair&>(next->repair->action).edits;
        Result<Model> repaired = applyEdits(result.model, edits, result.diagnostics, job);
        RT_CHECK(JobControl{job.stop}.reportProgress(0, {}));
        if (!repaired) {
            attemptCounts[next->code] = maxAttemptCount;
            result.diagnostics.push_back(makeWarning("repair.failed", location, "{} was not repaired. {}", next->code,
                                                     repaired.error().message));
            continue;
        }
        ++attemptCounts[next->code];
        if (!std::ranges::contains(result.codes, next->code)) {
            result.codes.push_back(next->code);
        }
        result.model = *std::move(repaired);
        result.edits.append_range(edits);
        remaining = validateRig(result.model, location, getMap(result.model));
    }
    std::erase_if(result.codes,
                  [&](const std::string& code) { return std::ranges::contains(remaining, code, &Diagnostic::code); });
    result.diagnostics.append_range(remaining);
    return result;
}

}  // namespace rigtailor::editing
