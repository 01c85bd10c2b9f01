#pragma once

#include "core/base/FilePlan.h"
#include "core/base/TextEdit.h"
#include "core/source/trick/TrickPaths.h"

#include <map>
#include <string>
#include <vector>

namespace rigtailor::source {

/// Collects edits to QC commands. An unsafe edit fails with "repair.unsafe" and the reason. Line endings in `lines`
/// must be "\n", and are converted to the file's.
class QcEditor {
public:
    QcEditor(const QcDescription& qc, AdjacentQcIndex& adjacentQcs);

    /// Returns the source text of `command`.
    Result<std::string> getCommandText(size_t command) const;

    /// Fails if a condition, variable or include lies between `first` and `last`, so that lines cannot be reordered.
    Status checkContiguous(size_t first, size_t last) const;

    /// Replaces `command` with `lines`, or removes it if `lines` is empty.
    Status replaceCommand(size_t command, const std::string& lines);
    Status replaceToken(const qc::QcSpan& span, const std::string& text);

    /// Inserts `lines` in the top-level file before `command`, or at the end if `command` is out of range.
    void insertBefore(size_t command, const std::string& lines);
    void insertAfter(size_t command, const std::string& lines);

    /// Returns the index of the first clip command, or the command count if the QC has no clip.
    size_t findFirstClipCommand() const;

    /// Returns the edited files, each with its original content.
    FilePlan buildEditedFiles() const;

private:
    Result<qc::QcSpan> findEditableSpan(size_t command) const;
    void addEdit(int file, TextEdit edit);

    const QcDescription& m_qc;
    const AdjacentQcIndex& m_adjacentQcs;
    std::map<int, std::vector<TextEdit>> m_edits;
};

/// `cause` is a clause that follows "because" in the final message.
Diagnostic makeUnsafeRepairError(SourceLocation location, std::string cause);

}  // namespace rigtailor::source
