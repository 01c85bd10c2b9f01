#include "app/live/link/UserDataDirectory.h"

#include "core/base/Paths.h"

#include <QStandardPaths>

namespace rigtailor::live {

std::filesystem::path getUserDataDirectory() {
    const QString location = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
    return parsePath(location.toStdString()) / "RigTailor";
}

}  // namespace rigtailor::live
