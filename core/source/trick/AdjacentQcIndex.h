#pragma once

#include "core/source/compiler/QcDescription.h"

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace rigtailor::source {

/// Each core bone's position in its parent's frame, by lower-case name.
using CoreBoneOffsets = std::map<std::string, Vector3d>;

struct IndexedQc {
    QcDescription description;
    bool isStale = false;                                ///< One of its files was rewritten, and a newer entry exists.
    mutable std::optional<CoreBoneOffsets> boneOffsets;  ///< Cache for callers; `std::nullopt` until computed.

    const fs::path& path() const { return description.script.path(); }
    bool includesFile(const fs::path& file) const;
};

/// One reference to a mesh or animation file in an indexed QC.
struct IndexedFileUse {
    const IndexedQc* qc;
    const QcFileUse* use;
    bool isMesh;
};

/// The QCs on disk that may share files with the one being edited, indexed by the files that they include and load.
/// Each is parsed once, so a batch that shares one index takes linear time. Not thread-safe.
class AdjacentQcIndex {
public:
    /// Indexes the QCs in `directory` and in its parent, child and sibling directories. After `stop` is requested
    /// the index is incomplete, so the caller must not write any file.
    void addAdjacentDirectories(const fs::path& directory, const std::stop_token& stop = {});

    /// Reparses the QCs that include `writtenFile`.
    void refreshFile(const fs::path& writtenFile);

    /// Returns the first QC that is or includes `file` and satisfies `predicate`, or null.
    const IndexedQc* findIncludingQc(const fs::path& file,
                                     const std::function<bool(const IndexedQc&)>& predicate) const;

    /// Returns the first QC other than `excludedQc` with a use of `file` that satisfies `predicate`, or null.
    const IndexedQc* findReferencingQc(const fs::path& file, const fs::path& excludedQc,
                                       const std::function<bool(const IndexedFileUse&)>& predicate) const;

    /// Whether the text of a QC that failed to parse contains the path of `file`, a file in an `anims` directory.
    bool isNamedByUnparsedQc(const fs::path& file) const;

private:
    void addChildDirectories(const fs::path& directory, const std::stop_token& stop);
    void addDirectory(const fs::path& directory, const std::stop_token& stop);
    void addQc(const fs::path& path);

    FileSource m_files;
    std::set<fs::path> m_indexedDirectories;
    std::set<fs::path> m_expandedDirectories;
    std::vector<std::unique_ptr<IndexedQc>> m_qcs;
    std::map<fs::path, std::vector<IndexedQc*>> m_includers;
    std::unordered_map<std::string, std::vector<IndexedFileUse>> m_uses;  ///< By lower-case absolute path.
    std::map<fs::path, std::string> m_unparsedTexts;                      ///< In lower case, with forward slashes.
};

}  // namespace rigtailor::source
