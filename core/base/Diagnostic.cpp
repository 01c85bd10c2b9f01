#include "core/base/Diagnostic.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::inline base {

Diagnostic Diagnostic::attachBone(std::string name) && {
    bone = std::move(name);
    return std::move(*this);
}

std::string_view getSeverityName(Severity severity) {
    switch (severity) {
    case Severity::Info:
        return "info";
    case Severity::Warning:
        return "warning";
    case Severity::Error:
        break;
    }
    return "error";
}

bool hasErrors(std::span<const Diagnostic> diagnostics) {
    return std::ranges::any_of(diagnostics,
                               [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Error; });
}

std::string formatDiagnostic(const Diagnostic& diagnostic) {
    std::string prefix = formatPath(diagnostic.location.file);
    if (diagnostic.location.line > 0) {
        prefix += std::format(":{}", diagnostic.location.line);
    }
    return toValidUtf8(std::format("{}{}{}: {} [{}]", prefix, prefix.empty() ? "" : ": ",
                                   getSeverityName(diagnostic.severity), diagnostic.message, diagnostic.code));
}

}  // namespace rigtailor::inline base
