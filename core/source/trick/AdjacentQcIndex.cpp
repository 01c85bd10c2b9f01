#include "core/source/trick/AdjacentQcIndex.h"

#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

std::string makePathKey(const fs::path& path) {
    return toLowerCase(formatPath(path));
}

}  // namespace

bool IndexedQc::includesFile(const fs::path& file) const {
    return std::ranges::contains(description.script.files, file, &qc::QcFile::path);
}

void AdjacentQcIndex::addAdjacentDirectories(const fs::path& directory, const std::stop_token& stop) {
    addDirectory(directory, stop);
    addDirectory(directory.parent_path(), stop);
    addChildDirectories(directory, stop);
    addChildDirectories(directory.parent_path(), stop);
}

void AdjacentQcIndex::addChildDirectories(const fs::path& directory, const std::stop_token& stop) {
    if (!m_expandedDirectories.insert(directory).second) {
        return;
    }
    for (const fs::path& child : m_files.listDirectory(directory)) {
        if (platform::isDirectory(child)) {
            addDirectory(child, stop);
        }
    }
}

void AdjacentQcIndex::addDirectory(const fs::path& directory, const std::stop_token& stop) {
    if (!m_indexedDirectories.insert(directory).second) {
        return;
    }
    // An adjacent directory can be large and unrelated, so its entries are not sorted or cached.
    std::set<fs::path> qcPaths;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error); !error && entry != std::default_sentinel;
         entry.increment(error)) {
        if (getLowerExtension(entry->path()) == ".qc") {
            qcPaths.insert(entry->path());
        }
    }
    for (const fs::path& path : qcPaths) {
        if (!stop.stop_requested()) {
            addQc(path);
        }
    }
}

void AdjacentQcIndex::addQc(const fs::path& path) {
    Diagnostics ignored;
    ReadContext context{m_files, ignored};
    Result<QcDescription> description = readQc(path, context);
    if (!description) {
        if (Result<std::string> bytes = m_files.read(path)) {
            std::ranges::replace(m_unparsedTexts[path] = toLowerCase(decodeText(*std::move(bytes)).text), '\\', '/');
        }
        return;
    }
    IndexedQc& qc = *m_qcs.emplace_back(std::make_unique<IndexedQc>(*std::move(description)));
    for (const qc::QcFile& file : qc.description.script.files) {
        m_includers[file.path].push_back(&qc);
    }
    const auto addUse = [&](const QcFileUse& use, bool isMesh) {
        // A symlink or $addsearchdir can make the resolved path differ from the requested path.
        const fs::path resolved = use.resolvedPath ? platform::resolveLinks(*use.resolvedPath) : use.requestedPath;
        for (const std::string& key : std::set{makePathKey(use.requestedPath), makePathKey(resolved)}) {
            m_uses[key].push_back({&qc, &use, isMesh});
        }
    };
    for (const QcClip& clip : qc.description.clips) {
        for (const QcFileUse& use : clip.files) {
            addUse(use, false);
        }
    }
    for (const QcMesh* mesh : qc.description.listMeshes()) {
        addUse(mesh->file, true);
    }
    for (const QcFileUse& use : qc.description.collisionFiles) {
        addUse(use, true);
    }
}

void AdjacentQcIndex::refreshFile(const fs::path& writtenFile) {
    const auto includers = m_includers.extract(writtenFile);
    if (!includers) {
        return;
    }
    for (IndexedQc* qc : includers.mapped()) {
        if (!std::exchange(qc->isStale, true)) {
            addQc(qc->path());
        }
    }
}

const IndexedQc* AdjacentQcIndex::findIncludingQc(const fs::path& file,
                                                  const std::function<bool(const IndexedQc&)>& predicate) const {
    const auto includers = m_includers.find(file);
    if (includers == m_includers.end()) {
        return nullptr;
    }
    const auto found =
        std::ranges::find_if(includers->second, [&](const IndexedQc* qc) { return !qc->isStale && predicate(*qc); });
    return found == includers->second.end() ? nullptr : *found;
}

const IndexedQc* AdjacentQcIndex::findReferencingQc(const fs::path& file, const fs::path& excludedQc,
                                                    const std::function<bool(const IndexedFileUse&)>& predicate) const {
    // A QC may omit the extension.
    const fs::path absolute = toAbsolutePath(file);
    for (const std::string& key : std::set{makePathKey(absolute), makePathKey(fs::path(absolute).replace_extension()),
                                           makePathKey(platform::resolveLinks(absolute))}) {
        const auto uses = m_uses.find(key);
        if (uses == m_uses.end()) {
            continue;
        }
        for (const IndexedFileUse& use : uses->second) {
            if (!use.qc->isStale && use.qc->path() != excludedQc && predicate(use)) {
                return use.qc;
            }
        }
    }
    return nullptr;
}

bool AdjacentQcIndex::isNamedByUnparsedQc(const fs::path& file) const {
    const fs::path extensionless = fs::path(file).replace_extension();
    return std::ranges::any_of(m_unparsedTexts, [&](const auto& entry) {
        const auto& [qcPath, text] = entry;
        // A QC in the same directory may reference the file through a variable, so only the file name is matched.
        const std::string name = qcPath.parent_path() == file.parent_path().parent_path()
                                     ? "/" + makePathKey(file.stem())
                                     : makePathKey(extensionless.lexically_relative(qcPath.parent_path()));
        return !name.empty() && text.contains(name);  // There is no relative path to another drive.
    });
}

}  // namespace rigtailor::source
