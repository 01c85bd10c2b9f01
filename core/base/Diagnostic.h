#pragma once

#include <any>
#include <expected>
#include <filesystem>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rigtailor::inline base {

namespace fs = std::filesystem;

enum class Severity { Info, Warning, Error };

struct SourceLocation {
    std::filesystem::path file;  ///< Empty if no file applies.
    int line = 0;                ///< 1-based; 0 if no line applies.
};

/// An action that fixes the cause of a diagnostic.
struct Repair {
    std::string label;
    std::any action;  ///< Set by core/operations to an `Operation` or a `PatchOperation`.
};

/// An error, warning or info message from a reader, a check or a command.
struct Diagnostic {
    Severity severity = Severity::Error;
    std::string code;  ///< A stable identifier for scripts, such as "file.missing".
    SourceLocation location;
    std::string message;  ///< The cause and the next step. May contain names that are not valid UTF-8.
    std::string bone;
    std::optional<Repair> repair;

    [[nodiscard]] Diagnostic attachBone(std::string name) &&;

    /// Converts to a `Result<T>` that holds this diagnostic as its error.
    template <class T>
    operator std::expected<T, Diagnostic>() const {
        return std::unexpected(*this);
    }
};

using Diagnostics = std::vector<Diagnostic>;

/// Creates a diagnostic from a message, or from a format string and its arguments.
struct DiagnosticFactory {
    Severity severity;

    Diagnostic operator()(std::string code, SourceLocation location, std::string message) const {
        return {severity, std::move(code), std::move(location), std::move(message)};
    }

    template <class First, class... Rest>
    Diagnostic operator()(std::string code, SourceLocation location,
                          std::format_string<const First&, const Rest&...> format, const First& first,
                          const Rest&... rest) const {
        return operator()(std::move(code), std::move(location), std::format(format, first, rest...));
    }
};

inline constexpr DiagnosticFactory makeError{Severity::Error};
inline constexpr DiagnosticFactory makeWarning{Severity::Warning};
inline constexpr DiagnosticFactory makeInfo{Severity::Info};

std::string_view getSeverityName(Severity severity);
bool hasErrors(std::span<const Diagnostic> diagnostics);

/// Returns "file:line: severity: message [code]" as valid UTF-8.
std::string formatDiagnostic(const Diagnostic& diagnostic);

}  // namespace rigtailor::inline base
