#include "ui/session/JobQueue.h"

#include "core/base/Exceptions.h"

namespace rigtailor::ui {

JobQueue::~JobQueue() {
    cancelAll();
    if (m_worker.joinable()) {
        m_worker.join();
    }
}

void JobQueue::enqueueJob(Job job) {
    m_entries.push_back({std::move(job)});
    if (m_entries.size() == 1) {
        startNextJob();
    }
}

void JobQueue::cancelAll() {
    for (Entry& entry : m_entries) {
        entry.job.stop.request_stop();
    }
}

void JobQueue::startNextJob() {
    Entry& entry = m_entries.front();
    if (entry.job.begin) {
        entry.job.begin();
    }
    emit started(entry.job.title);
    m_worker = std::thread([this, &entry] {
        std::atomic<int> lastPercent = -1;
        const auto reportProgress = [&](double fraction, std::string_view) {
            if (const int percent = static_cast<int>(fraction * 100); lastPercent.exchange(percent) != percent) {
                emit progressChanged(fraction);
            }
        };
        if (!entry.job.stop.stop_requested()) {
            try {
                entry.job.work({entry.job.stop.get_token(), reportProgress});
            } catch (...) {
                entry.error = describeCurrentException();
            }
        }
        QMetaObject::invokeMethod(this, &JobQueue::finishCurrentJob, Qt::QueuedConnection);
    });
}

void JobQueue::finishCurrentJob() {
    m_worker.join();
    emit workFinished();
    const Entry& entry = m_entries.front();
    entry.job.finish(entry.job.stop.stop_requested() || entry.error);
    if (entry.error) {
        emit failed(entry.job.title, *entry.error);
    }
    m_entries.pop_front();
    if (m_entries.empty()) {
        emit becameIdle();
    } else {
        startNextJob();
    }
}

}  // namespace rigtailor::ui
