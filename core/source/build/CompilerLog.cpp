#include "core/source/build/CompilerLog.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"

namespace rigtailor::source {
namespace {

struct KnownCompilerMessage {
    std::string_view lowerText;
    std::string_view nextStep;
};

constexpr std::string_view unknownBoneStep =
    "Correct the bone's name, or keep the bone with $bonemerge or $definebone.";

/// The first match applies.
constexpr auto knownCompilerMessages = std::to_array<KnownCompilerMessage>({
    {"aborted processing", "Correct the errors before this one."},
    {"could not load file", "Restore the file, or correct its name and directory."},
    {"error opening", "Restore the file, or correct its name and directory."},
    {"cannot find \"", "Restore the file, or correct its name and directory."},
    {"bad command", "Correct or remove the command; it may belong to another compiler."},
    {"unknown command", "Correct or remove the command; it may belong to another compiler."},
    {"duplicate sequence name", "Rename or remove one of the two sequences."},
    {"duplicate animation name", "Rename or remove one of the two animations."},
    {"model has no sequences", "Add a $sequence, which may play the reference mesh."},
    {"too many bones", "Delete or merge bones; the limit is 255 in Garry's Mod, and otherwise 127."},
    {"too many materials", "Merge materials; the limit is 32."},
    {"too many flex", "Remove flexes, or reduce the vertices that they move."},
    {"too many indices", "Split the mesh into several files, or reduce its triangles."},
    {"too many vert", "Split the mesh into several files, or reduce its vertices."},
    {"unknown chain", "Define the chain with $ikchain, or correct its name."},
    {"unknown subtract animation", "Define the animation before the line that subtracts it."},
    {"cannot find bone", unknownBoneStep},
    {"unknown bone", unknownBoneStep},
    {"unknown attachment link", unknownBoneStep},
    {"is incomplete", "Add the missing argument, or close the quote."},
    {"missing }", "Add the closing brace."},
    {"expecting number", "Write a number, with a point as the decimal separator."},
    {"gameinfo.txt", "Check the launcher: it must map the drive Z: to the root directory."},
    {"exception_", "The compiler crashed. A mesh file with more than 21,845 vertices is a common cause: split it."},
});

/// Removes a leading "path(line): - " from `message` and returns it. The path may contain parentheses itself.
std::optional<std::pair<std::string_view, int>> takeLocationPrefix(std::string_view& message) {
    for (size_t close = message.find("):"); close != std::string_view::npos; close = message.find("):", close + 1)) {
        const size_t open = message.rfind('(', close);
        if (open == std::string_view::npos || open == 0) {
            continue;
        }
        if (const std::optional<int> line = parseInteger(message.substr(open + 1, close - open - 1))) {
            const std::string_view path = message.substr(0, open);
            message = trimWhitespace(message.substr(close + 2));
            message = trimWhitespace(message.substr(message.starts_with("- ") ? 1 : 0));
            return std::pair(path, std::max(*line, 0));
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<Diagnostic> parseCompilerLine(std::string_view line, const fs::path& qc, const CompilerSetup& setup,
                                            FileSource& files) {
    line = trimWhitespace(line);
    // The marker may follow progress output that has no line end.
    const size_t errorStart = startsWithIgnoringCase(line, "error:") ? 0 : line.find("ERROR:");
    const size_t warningStart = startsWithIgnoringCase(line, "warning:") ? 0 : line.find("WARNING:");
    const size_t start = std::min(errorStart, warningStart);
    // The user cannot act on a warning about the options that every compile passes.
    if (start == std::string_view::npos ||
        (start == warningStart && (line.ends_with(" -nop4") || line.ends_with(" -verbose")))) {
        return std::nullopt;
    }
    const std::string_view text = trimWhitespace(line.substr(line.find(':', start) + 1));
    std::string_view message = text;
    SourceLocation location{qc};
    if (const auto prefix = takeLocationPrefix(message)) {
        if (const auto file = files.findFile(qc.parent_path() / setup.parseCompilerPath(prefix->first))) {
            location = {*file, prefix->second};
        } else if (isSamePathIgnoringCase(setup.parseCompilerPath(prefix->first).filename(), qc.filename())) {
            location.line = prefix->second;  // The compiler's code page has changed the directory's name.
        } else {
            message = text;
        }
    }
    const std::string lowerMessage = toLowerCase(message);
    const auto* const known = std::ranges::find_if(
        knownCompilerMessages, [&](const KnownCompilerMessage& each) { return lowerMessage.contains(each.lowerText); });
    std::string fullMessage = std::format("The compiler reports: {}{}", message, message.ends_with('.') ? "" : ".");
    if (known != knownCompilerMessages.end()) {
        fullMessage += std::format(" {}", known->nextStep);
    }
    return start == errorStart ? makeError("compile.error", location, fullMessage)
                               : makeWarning("compile.warning", location, fullMessage);
}

std::optional<Diagnostic> parseUnmarkedError(std::string_view line, const fs::path& qc, const CompilerSetup& setup,
                                             FileSource& files) {
    std::optional<Diagnostic> error =
        line.contains("):") ? parseCompilerLine(std::format("ERROR: {}", line), qc, setup, files) : std::nullopt;
    return error && error->location.line > 0 ? error : std::nullopt;
}

}  // namespace rigtailor::source
