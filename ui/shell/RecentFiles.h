#pragma once

#include <QObject>
#include <QStringList>

namespace rigtailor::ui::shell {

/// Recently opened models and projects, newest first, stored in the user's settings.
class RecentFiles : public QObject {
    Q_OBJECT
public:
    QStringList paths() const;
    void addPath(const QString& path);
    void clear();
    /// Makes later calls to `addPath` no-ops.
    void disableRecording() { m_isRecordingDisabled = true; }

signals:
    void changed();

private:
    bool m_isRecordingDisabled = false;
};

}  // namespace rigtailor::ui::shell
