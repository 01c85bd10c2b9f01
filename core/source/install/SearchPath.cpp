#include "core/base/Archive.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/formats/keyvalues/KeyValues.h"
#include "core/source/install/GameInstall.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// Whether `path` is an archive with an index, as opposed to a numbered VPK part such as pak01_000.vpk.
bool isMountableArchive(const fs::path& path, FileSource& files) {
    const std::string stem = formatPath(path.stem());
    const size_t separator = stem.find_last_not_of("0123456789");
    const bool isPart = separator != std::string::npos && separator + 4 == stem.size() && stem[separator] == '_' &&
                        files.findFile(path.parent_path() / parsePath(stem.substr(0, separator) + "_dir.vpk"));
    return hasArchiveExtension(path) && !isPart && !platform::isDirectory(path);
}

class SearchPathBuilder {
public:
    SearchPathBuilder(const GameInstall& game, Addons addons) : m_game(game), m_addons(addons) {}

    Result<SearchPath> buildSearchPath() {
        const fs::path gameInfo = m_game.directory / "gameinfo.txt";
        RT_TRY(const keyvalues::KeyValue document, keyvalues::readKeyValues(gameInfo, m_files));
        if (!document.getChild("GameInfo").isBlock) {
            return makeError(
                "game.bad-gameinfo", {gameInfo},
                "The file has no 'GameInfo' block. Verify the game's files in Steam, or select another game.");
        }
        if (m_addons == Addons::Include) {
            addImplicitAddons();
        }
        for (const keyvalues::KeyValue& entry :
             document.getChild("GameInfo").getChild("FileSystem").getChild("SearchPaths").children) {
            const std::string pathIds = toLowerCase(entry.key);
            const bool isDownload = std::ranges::contains(split(pathIds, '+'), "download");
            if (std::ranges::contains(split(pathIds, '+'), "game") && (!isDownload || m_addons == Addons::Include)) {
                addEntry(expandPath(entry.value));
            }
        }
        addDirectory(m_game.directory);
        // mount.cfg is optional and edited by hand, so an error in it only omits its directories.
        if (const auto mounts = keyvalues::readKeyValues(m_game.directory / "cfg/mount.cfg", m_files)) {
            for (const keyvalues::KeyValue& mount : mounts->getChild("mountcfg").children) {
                if (!mount.value.empty()) {
                    addArchivesIn(expandPath(mount.value));
                    addRoot(expandPath(mount.value));
                }
            }
        }
        return std::move(m_result);
    }

private:
    fs::path expandPath(std::string_view text) const {
        fs::path base = m_game.directory.parent_path();
        if (constexpr std::string_view token = "|gameinfo_path|"; startsWithIgnoringCase(text, token)) {
            base = m_game.directory;
            text.remove_prefix(token.size());
        } else if (constexpr std::string_view allPaths = "|all_source_engine_paths|";
                   startsWithIgnoringCase(text, allPaths)) {
            text.remove_prefix(allPaths.size());
        } else {
            return base / parseFileReference(text);
        }
        return base / parseFileReference(text).relative_path();
    }

    /// Adds the add-ons that the engine mounts although gameinfo.txt does not list them.
    void addImplicitAddons() {
        if (m_game.id == l4d2GameId) {
            addArchivesIn(m_game.directory / "addons");
            addArchivesIn(m_game.directory / "addons/workshop");
        } else if (m_game.id == gmodGameId) {
            addEntry(m_game.directory / "addons/*");
            for (const fs::path& item : m_files.listDirectory(m_game.directory / "../../../workshop/content/4000")) {
                addArchivesIn(item);
            }
        }
    }

    void addEntry(const fs::path& path) {
        if (path.filename() == "*") {
            if (m_addons == Addons::Include) {
                addAddonsIn(path.parent_path());
            }
        } else if (getLowerExtension(path) == ".vpk") {
            addRoot(fs::path(path).replace_extension().concat("_dir.vpk"));
            addRoot(path);
        } else {
            addDirectory(path);
        }
    }

    void addAddonsIn(const fs::path& directory) {
        for (const fs::path& addon : m_files.listDirectory(directory)) {
            if (platform::isDirectory(addon)) {
                addRoot(addon);
                addArchivesIn(addon);
            } else if (getLowerExtension(addon) == ".vpk" && isMountableArchive(addon, m_files)) {
                addRoot(addon);
            }
        }
    }

    void addDirectory(const fs::path& directory) {
        addRoot(directory / "pak01_dir.vpk");
        addRoot(directory);
    }

    void addArchivesIn(const fs::path& directory) {
        for (const fs::path& file : m_files.listDirectory(directory)) {
            if (isMountableArchive(file, m_files)) {
                addRoot(file);
            }
        }
    }

    void addRoot(const fs::path& path) {
        std::error_code ignored;
        if (fs::path root = m_files.resolvePathCase(path); fs::exists(root, ignored) && m_added.insert(root).second) {
            m_result.roots.push_back(std::move(root));
        }
    }

    const GameInstall& m_game;
    Addons m_addons;
    FileSource m_files;
    std::set<fs::path> m_added;
    SearchPath m_result;
};

}  // namespace

std::optional<fs::path> SearchPath::findFile(std::string_view gamePath, FileSource& files) const {
    const std::string relativePath = normalizeEntryPath(formatPath(parseFileReference(gamePath)));
    if (!isSafeEntryPath(relativePath)) {
        return std::nullopt;
    }
    for (const fs::path& root : roots) {
        if (std::optional<fs::path> found = files.findFile(root / parsePath(relativePath))) {
            return found;
        }
    }
    return std::nullopt;
}

Result<SearchPath> readSearchPath(const GameInstall& game, Addons addons) {
    return SearchPathBuilder(game, addons).buildSearchPath();
}

}  // namespace rigtailor::source
