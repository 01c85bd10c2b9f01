#include "ui/shell/RecentFiles.h"

#include "ui/shell/UserFiles.h"

namespace rigtailor::ui::shell {

QStringList RecentFiles::paths() const {
    return openUserSettings().value("recentFiles").toStringList();
}

void RecentFiles::addPath(const QString& path) {
    if (m_isRecordingDisabled) {
        return;
    }
    constexpr int maxPathCount = 8;
    QStringList all = paths();
    all.removeAll(path);
    all.prepend(path);
    openUserSettings().setValue("recentFiles", all.mid(0, maxPathCount));
    emit changed();
}

void RecentFiles::clear() {
    openUserSettings().remove("recentFiles");
    emit changed();
}

}  // namespace rigtailor::ui::shell
