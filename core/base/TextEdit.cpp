#include "core/base/TextEdit.h"

#include "core/base/TextEncoding.h"

#include <algorithm>
#include <format>
#include <span>

namespace rigtailor::inline base {
namespace {

constexpr size_t contextLines = 3;

void sortEdits(std::vector<TextEdit>& edits) {
    std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return std::pair(edit.begin, edit.end); });
}

/// Returns the range [`begin`, `end`) of `text` with `edits` applied. They must be sorted and inside the range.
std::string applyEditsToRange(std::string_view text, size_t begin, size_t end, std::span<const TextEdit> edits) {
    std::string result;
    for (const TextEdit& edit : edits) {
        result.append(text.substr(begin, edit.begin - begin)).append(edit.replacement);
        begin = edit.end;
    }
    return result.append(text.substr(begin, end - begin));
}

std::vector<std::string> splitKeepingLineEnds(std::string_view text, char lineEnd) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        lines.emplace_back(text.substr(0, std::min(text.find(lineEnd), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

/// Replaces the old lines [`first`, `last`) with `added`.
struct LineChange {
    size_t first;
    size_t last;
    std::vector<std::string> added;
};

std::vector<LineChange> computeLineChanges(std::string_view text, const std::vector<std::string>& lines, char lineEnd,
                                           std::span<const TextEdit> edits) {
    std::vector<size_t> starts{0};
    for (const std::string& line : lines) {
        starts.push_back(starts.back() + line.size());
    }
    const auto findLine = [&](size_t offset) {
        const size_t after = std::ranges::upper_bound(starts, offset) - starts.begin();
        return std::min(after, std::max<size_t>(lines.size(), 1)) - 1;
    };
    std::vector<LineChange> changes;
    while (!edits.empty()) {
        size_t count = 1;
        while (count < edits.size() && findLine(edits[count].begin) <= findLine(edits[count - 1].end)) {
            ++count;
        }
        LineChange change{findLine(edits[0].begin), std::min(findLine(edits[count - 1].end) + 1, lines.size())};
        change.added = splitKeepingLineEnds(
            applyEditsToRange(text, starts[change.first], starts[change.last], edits.first(count)), lineEnd);
        while (change.first < change.last && !change.added.empty() && change.added.back() == lines[change.last - 1]) {
            change.added.pop_back();
            --change.last;
        }
        while (change.first < change.last && !change.added.empty() && change.added.front() == lines[change.first]) {
            change.added.erase(change.added.begin());
            ++change.first;
        }
        if (change.first < change.last || !change.added.empty()) {
            changes.push_back(std::move(change));
        }
        edits = edits.subspan(count);
    }
    return changes;
}

/// Returns the number of lines to skip in each list to reach the next match; all if none is within `maxDistance`.
std::pair<size_t, size_t> findNextMatch(std::span<const std::string> oldLines, std::span<const std::string> newLines) {
    constexpr size_t maxDistance = 2000;
    for (size_t distance = 0; distance < std::min(oldLines.size() + newLines.size(), maxDistance); ++distance) {
        for (size_t removed = 0; removed <= distance && removed < oldLines.size(); ++removed) {
            // Ignore blank lines, which match anywhere and would split one change into many.
            const bool isSignificant = distance == 0 || oldLines[removed].size() > 2;
            if (isSignificant && distance - removed < newLines.size() &&
                oldLines[removed] == newLines[distance - removed]) {
                return {removed, distance - removed};
            }
        }
    }
    return {oldLines.size(), newLines.size()};
}

void appendDiffLines(std::string& diff, char prefix, std::span<const std::string> lines) {
    for (const std::string& line : lines) {
        diff.append(1, prefix).append(line, 0, line.find_last_not_of("\r\n") + 1).push_back('\n');
    }
}

}  // namespace

std::string applyEdits(std::string_view text, std::vector<TextEdit> edits) {
    sortEdits(edits);
    return applyEditsToRange(text, 0, text.size(), edits);
}

std::vector<TextEdit> computeLineEdits(std::string_view before, std::string_view after) {
    const std::vector<std::string> oldLines = splitKeepingLineEnds(before, detectLineEnding(before).back());
    const std::vector<std::string> newLines = splitKeepingLineEnds(after, detectLineEnding(before).back());
    std::vector<TextEdit> edits;
    size_t offset = 0;
    for (size_t oldLine = 0, newLine = 0; oldLine < oldLines.size() || newLine < newLines.size();) {
        const auto [removed, added] =
            findNextMatch(std::span(oldLines).subspan(oldLine), std::span(newLines).subspan(newLine));
        TextEdit edit{offset, offset};
        for (const size_t last = oldLine + removed; oldLine < last; ++oldLine) {
            edit.end += oldLines[oldLine].size();
        }
        for (const size_t last = newLine + added; newLine < last; ++newLine) {
            edit.replacement += newLines[newLine];
        }
        offset = edit.end;
        if (removed + added > 0) {
            edits.push_back(std::move(edit));
        } else {
            offset += oldLines[oldLine++].size();
            ++newLine;
        }
    }
    return edits;
}

std::string formatUnifiedDiff(std::string_view name, std::string_view text, std::vector<TextEdit> edits) {
    sortEdits(edits);
    const char lineEnd = detectLineEnding(text).back();
    const std::vector<std::string> lines = splitKeepingLineEnds(text, lineEnd);
    const std::vector<LineChange> changes = computeLineChanges(text, lines, lineEnd, edits);
    const auto getOldLines = [&](size_t first, size_t last) { return std::span(lines).subspan(first, last - first); };

    std::string diff = changes.empty() ? "" : std::format("--- {0}\n+++ {0}\n", name);
    std::ptrdiff_t lineDelta = 0;
    for (size_t next = 0; next < changes.size();) {
        const size_t start = changes[next].first - std::min(changes[next].first, contextLines);
        const std::ptrdiff_t previousLineDelta = lineDelta;
        std::string hunk;
        size_t nextLine = start;
        for (; next < changes.size() && changes[next].first <= nextLine + 2 * contextLines; ++next) {
            const LineChange& change = changes[next];
            appendDiffLines(hunk, ' ', getOldLines(nextLine, change.first));
            appendDiffLines(hunk, '-', getOldLines(change.first, change.last));
            appendDiffLines(hunk, '+', change.added);
            lineDelta += std::ssize(change.added) - std::ssize(getOldLines(change.first, change.last));
            nextLine = change.last;
        }
        const size_t end = std::min(nextLine + contextLines, lines.size());
        appendDiffLines(hunk, ' ', getOldLines(nextLine, end));
        diff += std::format("@@ -{},{} +{},{} @@\n{}", start + 1, end - start, start + 1 + previousLineDelta,
                            end - start + lineDelta - previousLineDelta, hunk);
    }
    return diff;
}

}  // namespace rigtailor::inline base
