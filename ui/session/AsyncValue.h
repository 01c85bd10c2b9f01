#pragma once

#include "ui/session/Document.h"

namespace rigtailor::ui {

/// A value that is computed in the background from a key and a snapshot of the session. Changing the key stops the
/// running computation and drops its result. An exception becomes an error diagnostic.
template <class Key, class Value>
class AsyncValue {
public:
    /// `compute` runs on the worker thread. `notify` is called on the UI thread after each run that is not stale.
    AsyncValue(Document& document, operations::OperationFunction<Value, Key> compute, std::function<void()> notify)
        : m_document(document), m_compute(compute), m_notify(std::move(notify)) {}
    ~AsyncValue() { m_stop.request_stop(); }

    const std::optional<Key>& key() const { return m_key; }
    bool isRunning() const { return m_isRunning; }

    /// Returns the response of the last finished computation, which is retained during recomputation.
    const operations::Response<Value>& response() const { return m_response; }
    /// Returns null before the first computation finishes, or if the last computation failed or was canceled.
    const Value* value() const { return m_response.reply.get(); }

    /// Recomputes the value and returns true, unless `key` is the current key.
    bool setKey(const QString& title, const Key& key) {
        if (m_key == key) {
            return false;
        }
        m_key = key;
        recompute(title);
        return true;
    }

    /// Recomputes the value for the current key. Call it after a change outside the key, such as a file write.
    void recompute(const QString& title) {
        std::exchange(m_stop, {}).request_stop();
        const auto handleResponse = [this, run = ++m_runCount](const operations::Response<Value>& response) {
            if (run == m_runCount) {
                m_isRunning = false;
                m_response = response;
                m_notify();
            }
        };
        m_isRunning = m_key.has_value();
        if (m_key) {
            m_document.start(title, m_compute, *m_key, &m_receiver, handleResponse, m_stop);
        }
    }

    /// Stops the computation, and discards the key and the response.
    void reset() {
        m_key.reset();
        m_response = {};
        recompute({});
    }

private:
    Document& m_document;
    operations::OperationFunction<Value, Key> m_compute;
    std::function<void()> m_notify;
    QObject m_receiver;
    std::optional<Key> m_key;
    operations::Response<Value> m_response;
    std::stop_source m_stop;
    int m_runCount = 0;
    bool m_isRunning = false;
};

}  // namespace rigtailor::ui
