#include "ui/session/FileWatcher.h"

#include "ui/session/QtText.h"

#include <QSet>

#include <ranges>

namespace rigtailor::ui {
namespace {

auto readSourceStamp(const fs::path& path, FileSource& files) {
    std::error_code ignored;
    const std::optional<fs::path> found = files.findFile(path);
    return found ? std::optional(std::pair(fs::last_write_time(*found, ignored), fs::file_size(*found, ignored)))
                 : std::nullopt;
}

}  // namespace

FileWatcher::FileWatcher(Document& document, const JobQueue& jobs) : m_document(document) {
    m_debounceTimer.setSingleShot(true);
    m_debounceTimer.setInterval(300);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_debounceTimer, qOverload<>(&QTimer::start));
    // Do not restart the timer: frequent directory changes would postpone the reload indefinitely.
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_debounceTimer.isActive()) {
            m_debounceTimer.start();
        }
    });
    connect(&m_debounceTimer, &QTimer::timeout, this, &FileWatcher::reloadChangedModels);
    connect(&document, &Document::changed, this, &FileWatcher::watchSources);
    connect(&jobs, &JobQueue::started, this, [this] { m_jobStartTime = fs::file_time_type::clock::now(); });
}

void FileWatcher::subscribe(QObject& receiver, const std::set<fs::path>& paths, fs::file_time_type readTime,
                            std::function<void()> callback) {
    if (!m_subscriptions.contains(&receiver)) {
        connect(&receiver, &QObject::destroyed, this, [this](QObject* object) { m_subscriptions.erase(object); });
    }
    Subscription& subscription = m_subscriptions[&receiver];
    subscription.callback = std::move(callback);
    const size_t previousCount = subscription.stamps.size();
    for (FileSource files; const fs::path& path : paths) {
        if (!subscription.stamps.contains(path)) {
            subscription.stamps[path] = readInitialStamp(path, readTime, files);
        }
    }
    if (subscription.stamps.size() > previousCount) {
        updateWatchedPaths();
    }
}

std::set<fs::path> FileWatcher::collectSourcePaths(const ProjectModel& model) const {
    std::set<fs::path> sources{model.path};
    if (const auto asset = m_document.findAsset(model.id)) {
        sources.insert_range(asset->sourcePaths);
    }
    // The error may be in a file that the last loaded model did not reference.
    if (const Diagnostic* failure = m_document.findReadError(model.id); failure && !failure->location.file.empty()) {
        sources.insert(failure->location.file);
    }
    return sources;
}

FileWatcher::Stamp FileWatcher::readInitialStamp(const fs::path& path, fs::file_time_type readTime, FileSource& files) {
    Stamp stamp = readSourceStamp(path, files);
    // A time in the future comes from clock skew, and would otherwise count as a change after every read.
    if (stamp && stamp->first > readTime && stamp->first <= fs::file_time_type::clock::now()) {
        stamp.reset();
        m_debounceTimer.start();
    }
    return stamp;
}

std::set<fs::path> FileWatcher::updateStamps(Stamps& stamps) {
    FileSource files;
    std::set<fs::path> changed;
    for (auto& [path, stamp] : stamps) {
        if (const Stamp now = readSourceStamp(path, files); now != stamp) {
            stamp = now;
            changed.insert(path);
            m_watcher.removePath(toQtPath(files.resolvePathCase(path)));  // The file may have been replaced.
        }
    }
    return changed;
}

void FileWatcher::watchSources() {
    FileSource files;
    Stamps stamps;
    for (const ProjectModel& model : m_document.project().models) {
        const bool wasRead = m_document.findAsset(model.id) || m_document.findReadError(model.id) != nullptr;
        const fs::file_time_type readTime = wasRead ? m_jobStartTime : fs::file_time_type::max();
        for (const fs::path& source : collectSourcePaths(model)) {
            stamps[source] = m_stamps.contains(source) ? m_stamps[source] : readInitialStamp(source, readTime, files);
        }
    }
    m_stamps = std::move(stamps);
    // Notify subscribers now: an edit before the debounce timer fires must not read a stale cache.
    for (Subscription& subscription : m_subscriptions | std::views::values) {
        if (!updateStamps(subscription.stamps).empty()) {
            subscription.callback();
        }
    }
    updateWatchedPaths();
}

void FileWatcher::updateWatchedPaths() {
    FileSource files;
    QSet<QString> pathsToWatch;
    const auto addPaths = [&](const Stamps& stamps) {
        for (const fs::path& source : stamps | std::views::keys) {
            const fs::path file = files.resolvePathCase(source);
            fs::path directory = file.parent_path();
            std::error_code ignored;
            while (directory.has_relative_path() && !fs::exists(directory, ignored)) {
                directory = directory.parent_path();
            }
            for (const fs::path& path : {file, directory}) {
                if (fs::exists(path, ignored)) {
                    pathsToWatch.insert(toQtPath(path));
                }
            }
        }
    };
    addPaths(m_stamps);
    for (const Subscription& subscription : m_subscriptions | std::views::values) {
        addPaths(subscription.stamps);
    }
    for (const QString& path : m_watcher.files() + m_watcher.directories()) {
        if (!pathsToWatch.remove(path)) {
            m_watcher.removePath(path);
        }
    }
    if (!pathsToWatch.isEmpty()) {
        m_watcher.addPaths(pathsToWatch.values());
    }
}

void FileWatcher::reloadChangedModels() {
    const std::set<fs::path> changed = updateStamps(m_stamps);
    watchSources();
    for (const ProjectModel& model : m_document.project().models) {
        if (std::ranges::any_of(collectSourcePaths(model), [&](const auto& path) { return changed.contains(path); })) {
            m_document.reloadModel(model.id);
        }
    }
}

}  // namespace rigtailor::ui
