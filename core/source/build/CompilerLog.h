#pragma once

#include "core/source/build/CompilerSetup.h"

namespace rigtailor::source {

/// Returns an error for a `line` of the form "path(line): message" that names an existing file. PulseModel reports the
/// cause of a failure in this form, without a marker.
std::optional<Diagnostic> parseUnmarkedError(std::string_view line, const fs::path& qc, const CompilerSetup& setup,
                                             FileSource& files);

/// Converts an `ERROR:` or `WARNING:` line of the compiler to a diagnostic, with the next step for a known message.
/// Returns `std::nullopt` for any other line. The location is `qc` unless the line names a file.
std::optional<Diagnostic> parseCompilerLine(std::string_view line, const fs::path& qc, const CompilerSetup& setup,
                                            FileSource& files);

}  // namespace rigtailor::source
