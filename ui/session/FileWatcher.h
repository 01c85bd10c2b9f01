#pragma once

#include "core/base/FileSource.h"
#include "ui/session/Document.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace rigtailor::ui {

/// Reloads a model, or notifies a subscriber, after any of its files is modified, created or deleted. Directories are
/// watched too, because many programs save by renaming a new file over the old one.
class FileWatcher : public QObject {
    Q_OBJECT
public:
    FileWatcher(Document& document, const JobQueue& jobs);

    /// Adds `paths`, which `receiver` has read since `readTime`, to its subscription. Until `receiver` is destroyed,
    /// `callback` is called after each change to them. It must not call this function or modify the document.
    void subscribe(QObject& receiver, const std::set<fs::path>& paths, fs::file_time_type readTime,
                   std::function<void()> callback);

private:
    /// A file's modification time and size; `std::nullopt` if it is missing.
    using Stamp = std::optional<std::pair<fs::file_time_type, std::uintmax_t>>;
    using Stamps = std::map<fs::path, Stamp>;

    struct Subscription {
        Stamps stamps;
        std::function<void()> callback;
    };

    std::set<fs::path> collectSourcePaths(const ProjectModel& model) const;
    /// Returns the current stamp, or one that forces a reload if the file was modified after `readTime`.
    Stamp readInitialStamp(const fs::path& path, fs::file_time_type readTime, FileSource& files);
    /// Returns the paths whose stamps have changed.
    std::set<fs::path> updateStamps(Stamps& stamps);
    void watchSources();
    void updateWatchedPaths();
    void reloadChangedModels();

    Document& m_document;
    QFileSystemWatcher m_watcher;
    QTimer m_debounceTimer;
    /// Recorded before a reload starts, so that a write during the reload triggers another.
    Stamps m_stamps;
    std::map<const QObject*, Subscription> m_subscriptions;
    fs::file_time_type m_jobStartTime = fs::file_time_type::clock::now();
};

}  // namespace rigtailor::ui
