#pragma once

#include "core/base/Diagnostic.h"

#include <QString>

/// Conversions between core strings and paths and their Qt equivalents.
namespace rigtailor::ui {

/// Decodes `bytes` as UTF-8; invalid bytes become U+FFFD.
QString toQString(std::string_view bytes);

/// Returns `path` with forward slashes, for Qt's file classes.
QString toQtPath(const fs::path& path);
fs::path toFsPath(const QString& text);

/// Returns `path` with native separators, for display.
QString formatNativePath(const fs::path& path);
QString formatFileName(const fs::path& path);

/// Returns text such as "body.qc:12"; empty if `location` has no file.
QString formatLocation(const SourceLocation& location);

/// Returns one line per diagnostic, including its full path and code.
QString formatForClipboard(const Diagnostics& diagnostics);

/// Returns `singular` if `count` is 1, else `plural` with `count` substituted for %L1.
QString formatCountLabel(size_t count, const QString& singular, const QString& plural);

/// Formats `value` with `decimals` fractional digits, never as negative zero.
QString formatQNumber(double value, int decimals);

}  // namespace rigtailor::ui
