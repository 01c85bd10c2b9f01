#pragma once

#include "core/base/ReadContext.h"
#include "core/base/Result.h"
#include "core/base/TextEncoding.h"

#include <filesystem>
#include <string>
#include <vector>

namespace rigtailor::qc {

/// A byte range in one file's decoded text.
struct QcSpan {
    int file = 0;  ///< An index into the script's files.
    size_t begin = 0;
    size_t end = 0;

    bool overlaps(const QcSpan& other) const { return file == other.file && begin < other.end && other.begin < end; }
};

struct QcToken {
    std::string text;  ///< With variables and macro parameters substituted.
    QcSpan span;       ///< For a token from a macro, the span of the macro call.
    int line = 0;
    size_t endInRootFile = 0;  ///< The end of the token, or of the `$include` or macro call that produced it.
    bool isQuoted = false;
    bool startsLine = false;
    bool isFromMacro = false;

    bool matches(std::string_view keyword) const;  ///< Case-insensitive.
    bool isBrace(char brace) const { return !isQuoted && text.size() == 1 && text[0] == brace; }
};

/// A `$name` token and its arguments, including braces.
struct QcCommand {
    std::string name;             ///< In lower case, with its dollar sign.
    std::vector<QcToken> tokens;  ///< The first token is the name as written.
};

struct QcFile {
    fs::path path;
    DecodedText content;
    int includeCount = 0;
};

/// A QC as a flat list of commands, with includes, variables, macros and conditions expanded.
struct QcScript {
    std::vector<QcFile> files;  ///< The first entry is the root QC.
    std::vector<QcCommand> commands;
    std::vector<QcSpan> directives;  ///< The spans of the directives that expansion consumed.
    std::vector<std::string> missingIncludes;

    SourceLocation getLocation(const QcToken& token) const { return {files[token.span.file].path, token.line}; }
    SourceLocation getLocation(const QcCommand& command) const { return getLocation(command.tokens.front()); }
    const fs::path& path() const { return files.front().path; }
};

/// A missing include is a warning. Cycles, recursive macros and unbalanced braces, quotes or conditions are errors.
Result<QcScript> readQcScript(const fs::path& path, ReadContext& context);

}  // namespace rigtailor::qc
