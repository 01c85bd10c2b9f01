#include "app/live/window/WindowScreenshot.h"

#include <QBuffer>
#include <QWidget>

namespace rigtailor::live {

Result<WrittenFile> saveWindowScreenshot(QWidget& window, const fs::path& path) {
    QBuffer png;
    window.grab().save(&png, "PNG");
    RT_TRY(const std::vector<WrittenFile> written, commitFiles({{path, png.data().toStdString()}}));
    return written.front();
}

}  // namespace rigtailor::live
