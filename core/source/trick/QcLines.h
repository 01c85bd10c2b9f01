#pragma once

#include "core/base/FilePlan.h"
#include "core/base/TextEdit.h"
#include "core/formats/qc/QcScript.h"

#include <optional>
#include <string>
#include <string_view>

namespace rigtailor::source {

/// An offset between two commands of the top-level file, at a line start or at the end of the file.
struct QcInsertionPoint {
    size_t offset;
    size_t nextCommand;
};

/// Returns the first insertion point after `command`, or the end of the file for `std::nullopt`. For a command in an
/// include or a macro, that is after the `$include` or the macro call.
QcInsertionPoint findInsertionPoint(const qc::QcScript& script, std::optional<size_t> command);

bool isAtLineStart(std::string_view text, size_t offset);

/// Returns an edit that replaces `span` with `lines`, which may be empty. Lines that contain only the command are
/// removed entirely; a trailing comment is kept.
TextEdit makeReplacementEdit(std::string_view text, const qc::QcSpan& span, const std::string& lines);

/// Returns `file` with `edits` applied, in its original encoding. The write fails if the file has changed on disk.
PlannedFile planQcFileEdit(const qc::QcFile& file, std::vector<TextEdit> edits);

}  // namespace rigtailor::source
