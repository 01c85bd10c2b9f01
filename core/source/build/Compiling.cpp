#include "core/source/build/Compiling.h"

#include "core/base/Archive.h"
#include "core/base/FilePlan.h"
#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Process.h"
#include "core/base/Text.h"
#include "core/source/References.h"
#include "core/source/build/CompiledFiles.h"
#include "core/source/build/CompilerLog.h"

#include <random>

namespace rigtailor::source {
namespace {

Diagnostic makeTemporaryPathError(const fs::path& path, std::error_code error) {
    return makeError("file.unwritable", {path},
                     "A temporary file for the compiler cannot be created ({}). Free disk space, or set TMPDIR (TMP on "
                     "Windows) to a writable directory.",
                     error.message());
}

void removeOldCompilerLogs(const fs::path& directory) {
    const fs::file_time_type expiry = fs::file_time_type::clock::now() - std::chrono::days(7);
    for (const fs::path& path : FileSource().listDirectory(directory)) {
        const std::string name = formatPath(path.filename());
        if (std::error_code error; name.starts_with("rigtailor-") && name.ends_with(".compile.log") &&
                                   fs::last_write_time(path, error) < expiry && !error) {
            fs::remove(path, error);
        }
    }
}

Result<std::string> formatStagingGameInfo(const std::optional<GameInstall>& game, const CompilerSetup& setup) {
    std::string searchPaths;
    RT_TRY(const SearchPath mounted, game ? readSearchPath(*game, Addons::Skip) : SearchPath());
    for (const fs::path& root : mounted.roots) {
        std::string path = setup.formatCompilerPath(root);
        // The engine appends "_dir" itself, and mounts a directory's pak01 with the directory.
        if (constexpr std::string_view suffix = "_dir.vpk"; toLowerCase(path).ends_with(suffix)) {
            path.erase(path.size() - suffix.size(), suffix.find('.'));
        }
        if (!path.contains('"') && !equalsIgnoringCase(formatPath(root.filename()), "pak01_dir.vpk")) {
            searchPaths += std::format("            Game \"{}\"\n", path);
        }
    }
    return std::format("\"GameInfo\"\n{{\n    game \"RigTailor staging\"\n    FileSystem\n    {{\n"
                       "        SteamAppId {}\n        SearchPaths\n        {{\n"
                       "            Game |gameinfo_path|.\n{}        }}\n    }}\n}}\n",
                       getSteamAppId(game && game->id == l4d2GameId ? l4d2GameId : gmodGameId), searchPaths);
}

/// Splits the compiler's output into lines, reports them as progress, and collects their diagnostics.
class CompilerOutputParser {
public:
    CompilerOutputParser(const fs::path& qc, const CompilerSetup& setup, const JobControl& job)
        : m_qc(qc), m_setup(setup), m_job(job) {}

    void addBytes(std::string_view bytes) {
        for (const char byte : bytes) {
            if (byte == '\n' || byte == '\r') {
                finishLine();
            } else if (m_line.size() < compilerLineLimit.maximum) {
                m_line += byte;
                splitBeforeErrorMarker();
            }
        }
    }

    void finishLine() {
        const std::string line = std::exchange(m_line, {});
        if (trimWhitespace(line).empty()) {
            return;
        }
        // The compiler reports no fraction, so the progress approaches 1 with the line count.
        constexpr double typicalLineCount = 30;
        ++m_lineCount;
        if (m_job.progress) {
            m_job.progress(m_lineCount / (m_lineCount + typicalLineCount), line);
        }
        if (std::optional<Diagnostic> diagnostic = parseCompilerLine(line, m_qc, m_setup, m_files)) {
            std::set<std::string>& reported = m_reportedLines[diagnostic->severity];
            if (reported.size() < compilerMessageLimit.maximum && reported.insert(line).second) {
                diagnostics.push_back(*std::move(diagnostic));
            }
        } else if (std::optional<Diagnostic> error = parseUnmarkedError(line, m_qc, m_setup, m_files)) {
            lastUnmarkedError = std::move(error);
        }
        hasAborted = hasAborted ||
                     (line.contains("ERROR:") && (line.contains("EXCEPTION_") || line.contains("Aborted Processing")));
        hasCompleted = hasCompleted || line.starts_with("Completed \"");
        if (line.find_first_not_of("-= ") != std::string::npos) {
            lastLine = line;
        }
    }

    Diagnostics diagnostics;
    bool hasAborted = false;
    bool hasCompleted = false;
    std::optional<Diagnostic> lastUnmarkedError;
    std::string lastLine;  ///< Separator lines are skipped.

private:
    /// Some of studiomdl's messages have no line end, so that the next error continues their line.
    void splitBeforeErrorMarker() {
        if (constexpr std::string_view marker = "ERROR:"; m_line.size() > marker.size() && m_line.ends_with(marker)) {
            m_line.resize(m_line.size() - marker.size());
            finishLine();
            m_line = marker;
        }
    }

    const fs::path& m_qc;
    const CompilerSetup& m_setup;
    const JobControl& m_job;
    FileSource m_files;
    std::string m_line;
    double m_lineCount = 0;
    std::map<Severity, std::set<std::string>> m_reportedLines;
};

Diagnostic makeCompilerExitError(const fs::path& qc, const ProcessResult& result, std::string_view lastLine) {
    return makeError("compile.failed", {qc}, "The compiler ended with {} {}. {}",
                     result.end == ProcessEnd::Signaled ? "the signal" : "the exit status", result.code,
                     lastLine.empty()
                         ? "It printed nothing: check the compiler and the launcher."
                         : std::format("Its last output was '{}'. See the log.", trimWhitespace(lastLine)));
}

}  // namespace

Result<std::string> getCompiledModelPath(const QcDescription& qc) {
    const std::string name = normalizeEntryPath(toLowerCase(formatPath(parseFileReference(qc.modelName))));
    if (!isSafeEntryPath(name)) {
        return makeError("compile.bad-model-name", {qc.script.path()},
                         "{} Give it a path below 'models', such as $modelname \"player/hero.mdl\".",
                         qc.modelName.empty() ? "The QC has no $modelname."
                                              : std::format("$modelname '{}' leaves the add-on.", qc.modelName));
    }
    return formatPath(("models" / parsePath(name)).replace_extension(".mdl"));
}

std::string_view getTargetGameId(const QcDescription& qc) {
    for (const QcIncludedModel& model : qc.includedModels) {
        if (const StockSet* set = findStockSetByModel(model.path)) {
            return set->game == SourceGame::Left4Dead2 ? l4d2GameId : gmodGameId;
        }
    }
    // A survivor's arms include no animations.
    const std::string path = getCompiledModelPath(qc).value_or("");
    const bool isSurvivor = path.starts_with("models/survivors/") || path.starts_with("models/weapons/arms/v_arms_");
    return isSurvivor ? l4d2GameId : gmodGameId;
}

StagingGame::~StagingGame() {
    if (std::error_code ignored; !m_directory.empty()) {
        fs::remove_all(m_directory, ignored);
    }
}

Status StagingGame::createDirectory(const std::optional<GameInstall>& game) {
    RT_TRY(const std::string gameInfo, formatStagingGameInfo(game, m_setup));
    std::error_code error;
    fs::path parent = fs::temp_directory_path(error);
    if (m_setup.usesWine && !isAsciiPath(parent)) {
        parent = "/tmp";
    }
    removeOldCompilerLogs(parent);
    fs::path directory;
    // The name is short, because the compiler's path buffers hold 260 bytes.
    for (bool isCreated = false; !error && !isCreated;) {
        directory = toAbsolutePath(parent / std::format("rigtailor-{:08x}", std::random_device()()));
        isCreated = fs::create_directory(directory, error);
    }
    if (error) {
        return makeTemporaryPathError(directory, error);
    }
    m_directory = directory;
    fs::permissions(m_directory, fs::perms::owner_all, error);
    return commitFiles({{m_directory / "gameinfo.txt", gameInfo}}).transform([](const auto&) {});
}

Result<bool> StagingGame::compileQc(const QcDescription& qc, double timeoutSeconds, const JobControl& job,
                                    Diagnostics& diagnostics) {
    const fs::path& qcPath = qc.script.path();
    RT_TRY(const std::string modelPath, getCompiledModelPath(qc));
    RT_CHECK(job.reportProgress(0, "Compiling " + formatPath(qcPath.filename())));
    std::vector<std::string> command = m_setup.launcher;
    command.append_range(std::vector<std::string>{formatPath(m_setup.executable), "-game",
                                                  m_setup.formatCompilerPath(m_directory), "-nop4", "-verbose",
                                                  m_setup.formatCompilerPath(qcPath)});
    m_log += std::format("> {}\n", joinText(command, " "));
    CompilerOutputParser parser(qcPath, m_setup, job);
    const auto addOutput = [&](std::string_view bytes) {
        m_log += m_log.size() < compilerLogLimit.maximum ? bytes : "";
        parser.addBytes(bytes);
    };
    const auto result = runProcess({.program = parsePath(command.front()),
                                    .arguments = {command.begin() + 1, command.end()},
                                    .workingDirectory = qcPath.parent_path(),
                                    .environment = m_setup.environment,
                                    .capturesErrorOutput = true,
                                    .hasOwnProcessGroup = true,
                                    .timeout = std::chrono::duration<double>(timeoutSeconds),
                                    .stop = job.stop,
                                    .onOutput = addOutput});
    if (!result) {
        return makeError("compile.no-compiler", {},
                         "'{}' cannot be started ({}). Check that it is an executable for this system.",
                         command.front(), result.error().message());
    }
    parser.finishLine();
    if (result->end == ProcessEnd::Cancelled) {
        return makeCancellationError();
    }
    // A launcher may drop the exit status.
    const bool hasFailed =
        result->code != 0 || parser.hasAborted || (hasErrors(parser.diagnostics) && !parser.hasCompleted);
    Diagnostics errors;
    if (result->end == ProcessEnd::TimedOut) {
        errors.push_back(makeError("compile.timeout", {qcPath},
                                   "The compiler did not finish within {} s, and was terminated. See the log, or raise "
                                   "the timeout.",
                                   formatShortest(timeoutSeconds)));
    } else if (hasFailed) {
        if (!hasErrors(parser.diagnostics)) {
            errors.push_back(
                parser.lastUnmarkedError.value_or(makeCompilerExitError(qcPath, *result, parser.lastLine)));
        }
    } else {
        FileSource files;
        errors = checkCompiledFiles(qc, getStagedPath(modelPath), "compile", files);
    }
    const bool isCompiled = errors.empty() && !hasFailed;
    if (isCompiled) {
        // The compiler has continued after these errors, and its exit status counts them as warnings.
        for (Diagnostic& diagnostic : parser.diagnostics) {
            diagnostic = makeWarning("compile.warning", diagnostic.location, diagnostic.message);
        }
    }
    diagnostics.append_range(parser.diagnostics);
    diagnostics.append_range(errors);
    return isCompiled;
}

fs::path StagingGame::getStagedPath(std::string_view modelPath) const {
    return FileSource().resolvePathCase(m_directory / parsePath(modelPath));
}

Result<AddonContents> StagingGame::readCompiledFiles(std::string_view modelPath) const {
    AddonContents contents;
    FileSource files;
    for (const std::string_view suffix : compiledFileSuffixes) {
        const fs::path path = parsePath(modelPath).replace_extension(suffix);
        // The software renderer's strips are not on the add-on whitelist.
        if (suffix != ".sw.vtx" && files.findFile(m_directory / path)) {
            RT_TRY(contents[formatPath(path)], files.read(m_directory / path));
        }
    }
    return contents;
}

Result<fs::path> StagingGame::saveLog() const {
    fs::path path = fs::path(m_directory).concat(".compile.log");
    if (const std::error_code error = platform::writeNewFile(path, std::array{std::string_view(m_log)},
                                                             fs::perms::owner_read | fs::perms::owner_write)) {
        return makeTemporaryPathError(path, error);
    }
    return path;
}

}  // namespace rigtailor::source
