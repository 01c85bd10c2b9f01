#include "core/source/audit/PredictionList.h"

#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::source {

void PredictionList::add(Severity severity, const std::string& code, std::string_view key,
                         const SourceLocation& location, const std::function<std::string()>& formatMessage) {
    std::set<std::string>& keys = m_keys[{code, severity}];
    if (keys.insert(toLowerCase(key)).second && keys.size() <= maxCountPerCode) {
        m_diagnostics.push_back({severity, code, location, formatMessage()});
    }
}

Diagnostics PredictionList::takeDiagnostics(const SourceLocation& qcLocation) && {
    for (const auto& [codeAndSeverity, keys] : m_keys) {
        if (keys.size() > maxCountPerCode) {
            const auto& [code, severity] = codeAndSeverity;
            m_diagnostics.push_back(makeInfo(code, qcLocation, "Only the first {} of {} with this code are listed.",
                                             maxCountPerCode, formatCount(keys.size(), getSeverityName(severity))));
        }
    }
    return std::move(m_diagnostics);
}

std::string formatNearestName(std::string_view name, std::span<const std::string> candidates) {
    constexpr size_t maxComparedLength = 128;
    const std::string key = toLowerCase(name.substr(0, maxComparedLength));
    for (const std::string& nearest : findNearestNames(name, candidates, 1)) {
        const std::string nearestKey = toLowerCase(nearest.substr(0, maxComparedLength));
        // `nearestKey` is unrelated if its edit distance from `key` exceeds 2/3 of the longer length.
        if (nearestKey.contains(key) ||
            3 * computeEditDistance(key, nearestKey) <= 2 * std::max(key.size(), nearestKey.size())) {
            return std::format(" The nearest name is '{}'.", nearest);
        }
    }
    return {};
}

bool hasUnexpandedVariable(std::string_view text) {
    return std::ranges::count(text, '$') > 1;
}

}  // namespace rigtailor::source
