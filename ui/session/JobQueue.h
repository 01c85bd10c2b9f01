#pragma once

#include "core/base/JobControl.h"

#include <QObject>

#include <deque>
#include <thread>

namespace rigtailor::ui {

struct Job {
    QString title;                                  ///< For the status bar: "Opening body.glb".
    std::function<void()> begin;                    ///< Optional. Runs on the UI thread before `work`.
    std::function<void(const JobControl&)> work;    ///< Runs on the worker thread unless canceled.
    std::function<void(bool wasCancelled)> finish;  ///< Runs on the UI thread; true if `work` threw.
    std::stop_source stop;
};

/// Runs jobs serially on a worker thread, in FIFO order, so that each job observes the results of the previous one.
class JobQueue : public QObject {
    Q_OBJECT
public:
    ~JobQueue() override;

    void enqueueJob(Job job);
    void cancelAll();

    bool isBusy() const { return !m_entries.empty(); }

signals:
    void started(const QString& title);
    void progressChanged(double fraction);
    /// Emitted after the running job's `work` returns and before its `finish` is called.
    void workFinished();
    void becameIdle();
    /// Emitted when the `work` of the job `title` throws an exception.
    void failed(const QString& title, const rigtailor::Diagnostic& error);

private:
    struct Entry {
        Job job;
        std::optional<Diagnostic> error;
    };

    void startNextJob();
    void finishCurrentJob();

    std::deque<Entry> m_entries;  ///< The front entry is the running job.
    std::thread m_worker;
};

}  // namespace rigtailor::ui
