#pragma once

#include "core/base/Diagnostic.h"

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>

namespace rigtailor::source {

/// Collects predicted compile errors. Discards duplicates and limits the count per code and severity, because
/// formatting each message requires a search for the nearest valid name.
class PredictionList {
public:
    static constexpr size_t maxCountPerCode = 50;

    /// Adds a diagnostic, unless one with this `code`, `severity` and `key` (ignoring case) exists. `formatMessage` is
    /// called only if the diagnostic is within the limit.
    void add(Severity severity, const std::string& code, std::string_view key, const SourceLocation& location,
             const std::function<std::string()>& formatMessage);

    /// Returns the diagnostics, with a note for each code that exceeded the limit.
    Diagnostics takeDiagnostics(const SourceLocation& qcLocation) &&;

private:
    Diagnostics m_diagnostics;
    std::map<std::pair<std::string, Severity>, std::set<std::string>> m_keys;
};

/// Returns " The nearest name is 'x'.", or an empty string if none of `candidates` resembles `name`.
std::string formatNearestName(std::string_view name, std::span<const std::string> candidates);

/// Whether `text` contains `$name$`. Some compilers expand variables inside quotes, so the actual text is unknown.
bool hasUnexpandedVariable(std::string_view text);

}  // namespace rigtailor::source
