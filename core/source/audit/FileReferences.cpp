#include "core/source/audit/FileReferences.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/source/compiler/QcFlexLines.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

struct SourceFileType {
    const char* code;
    const char* noun;
    const char* consequence = "studiomdl stops here";
};

constexpr SourceFileType animationFileType{"qc.missing-animation", "animation file"};
constexpr SourceFileType collisionFileType{"qc.missing-collision", "collision mesh"};
constexpr SourceFileType lodFileType{"qc.missing-lod", "LOD mesh"};
constexpr SourceFileType vtaFileType{"qc.missing-vta", "flex file"};
constexpr SourceFileType vrdFileType{
    "qc.missing-vrd", "procedural bone file",
    "studiomdl stops here or, in its 2006 version, silently leaves the bones undriven"};

class MissingFileFinder {
public:
    MissingFileFinder(const QcDescription& qc, FileSource& files, PredictionList& predictions)
        : m_qc(qc), m_files(files), m_predictions(predictions) {
        for (const qc::QcCommand& command : qc.script.commands) {
            if (command.name == "$rendermesh" && command.tokens.size() > 1) {
                m_meshAliases.insert(toLowerCase(command.tokens[1].text));
            }
        }
        for (const QcClip& clip : qc.clips) {
            if (!clip.isSequence) {
                m_animationNames.push_back(clip.name);
            }
        }
    }

    void checkClip(const QcClip& clip) {
        for (const QcFileUse& file : clip.files) {
            // Without an extension, a sequence's source may be the name of an animation.
            const bool mayNameAnimation = clip.isSequence && !file.requestedPath.has_extension();
            if (!isMissing(file)) {
                continue;
            }
            if (file.mayBeOption) {
                m_predictions.add(Severity::Warning, animationFileType.code, file.literal, file.location, [&] {
                    return std::format("'{}' in the sequence '{}' is not a file, an animation defined above or a known "
                                       "option. studiomdl stops here, unless your compiler adds this option.",
                                       file.literal, clip.name);
                });
            } else {
                const Severity severity =
                    mayNameAnimation && !m_qc.script.missingIncludes.empty() ? Severity::Warning : Severity::Error;
                reportMissingFile(severity, animationFileType, file, mayNameAnimation);
            }
        }
    }

    void checkMeshes(const SourceFileType& type, std::span<const QcFileUse> files) {
        for (const QcFileUse& file : files) {
            if (isMissing(file)) {
                reportMissingFile(Severity::Error, type, file, false);
            }
        }
    }

    /// `token` is an argument of the command at `commandIndex`.
    void checkToken(const SourceFileType& type, const qc::QcToken& token, size_t commandIndex,
                    std::initializer_list<std::string_view> extensions) {
        const fs::path& directory = m_qc.getStateBefore(commandIndex).directories.back();
        if (!hasUnexpandedVariable(token.text) && !m_qc.findSourceFile(m_files, directory, token.text, extensions)) {
            fs::path path = toAbsolutePath(directory / parseFileReference(token.text));
            if (!path.has_extension() && extensions.size() > 0) {
                path += *extensions.begin();
            }
            const QcFileUse file{
                .literal = token.text, .requestedPath = path, .location = m_qc.script.getLocation(token)};
            reportMissingFile(Severity::Error, type, file, false);
        }
    }

private:
    bool isMissing(const QcFileUse& file) {
        if (file.resolvedPath || hasUnexpandedVariable(file.literal) ||
            m_meshAliases.contains(toLowerCase(file.literal))) {
            return false;
        }
        // Without an extension, compilers also try formats that RigTailor does not read through a QC.
        const fs::path& path = file.requestedPath;
        return path.has_extension() ||
               !m_qc.findSourceFile(m_files, path.parent_path(), formatPath(path.filename()),
                                    {".sma", ".phys", ".vta", ".obj", ".vrm", ".fbx", ".glb", ".gltf"});
    }

    /// Returns the names in the directory of `path` that have its extension, or `.smd` or `.dmx` if it has none.
    std::vector<std::string> listSimilarFiles(const fs::path& path) {
        // Limits the number of edit distance computations, which dominate the cost.
        constexpr size_t maxCandidateCount = 100;
        const auto [listing, isNew] = m_directoryListings.try_emplace(path.parent_path());
        if (isNew) {
            listing->second = m_files.listDirectory(m_files.resolvePathCase(path.parent_path()));
        }
        const std::string extension = getLowerExtension(path);
        std::vector<std::string> names;
        for (const fs::path& entry : listing->second) {
            const std::string suffix = getLowerExtension(entry);
            if (extension.empty() ? suffix == ".smd" || suffix == ".dmx" : suffix == extension) {
                names.push_back(formatPath(extension.empty() ? entry.stem() : entry.filename()));
            }
            if (names.size() > maxCandidateCount) {
                return {};
            }
        }
        return names;
    }

    void reportMissingFile(Severity severity, const SourceFileType& type, const QcFileUse& file,
                           bool mayNameAnimation) {
        m_predictions.add(severity, type.code, formatPath(file.requestedPath), file.location, [&] {
            std::vector<std::string> candidates = listSimilarFiles(file.requestedPath);
            if (mayNameAnimation) {
                std::ranges::copy_if(m_animationNames, std::back_inserter(candidates),
                                     [&](const std::string& name) { return !equalsIgnoringCase(name, file.literal); });
            }
            return std::format("The {} '{}' was not found{}, so {}. Restore the file or correct the name.{}", type.noun,
                               file.literal, mayNameAnimation ? ", and no $animation above has that name" : "",
                               type.consequence,
                               formatNearestName(formatPath(file.requestedPath.filename()), candidates));
        });
    }

    const QcDescription& m_qc;
    FileSource& m_files;
    PredictionList& m_predictions;
    std::set<std::string> m_meshAliases;  ///< In lower case. `$rendermesh` names can be used instead of files.
    std::vector<std::string> m_animationNames;
    std::map<fs::path, std::vector<fs::path>> m_directoryListings;
};

}  // namespace

void predictMissingFiles(const QcDescription& qc, FileSource& files, PredictionList& predictions) {
    MissingFileFinder finder(qc, files, predictions);
    for (const QcClip& clip : qc.clips) {
        finder.checkClip(clip);
    }
    finder.checkMeshes(collisionFileType, qc.collisionFiles);
    finder.checkMeshes(lodFileType, qc.lodFiles);
    for (const auto& [index, command] : std::views::enumerate(qc.script.commands)) {
        if (command.name == "$proceduralbones" && command.tokens.size() > 1) {
            finder.checkToken(vrdFileType, command.tokens[1], index, {});
        } else if (command.name == "$model") {
            // `addQcFlexes` reports flex statements that cannot be parsed.
            for (const QcFlexFile& file : readFlexLines(qc.script, command).value_or(std::vector<QcFlexFile>())) {
                finder.checkToken(vtaFileType, *file.token, index, {".vta"});
            }
        }
    }
}

}  // namespace rigtailor::source
