#include "core/source/repair/PendingQcEdits.h"

#include "core/base/Paths.h"
#include "core/base/TextEdit.h"
#include "core/base/TextEncoding.h"

#include <algorithm>

namespace rigtailor::source {

void PendingQcEdits::applyChanges(const FilePlan& changes) {
    for (const PlannedFile& change : changes) {
        files.addOverlay(change.path, change.bytes);
        if (auto existing = std::ranges::find(m_plan, change.path, &PlannedFile::path); existing != m_plan.end()) {
            existing->bytes = change.bytes;
        } else {
            m_plan.push_back(change);
        }
    }
}

std::string PendingQcEdits::formatDiff(const fs::path& directory) const {
    std::string text;
    for (const PlannedFile& file : m_plan) {
        if (file.expectedContent && getLowerExtension(file.path) != ".smd") {
            const std::string before = decodeText(*file.expectedContent).text;
            text += formatUnifiedDiff(formatPath(file.path.lexically_relative(directory)), before,
                                      computeLineEdits(before, decodeText(file.bytes).text));
        }
    }
    return text;
}

}  // namespace rigtailor::source
