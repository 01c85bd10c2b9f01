#pragma once

#include "ui/session/QtText.h"

#include <QStandardPaths>

namespace rigtailor::ui {

/// Returns the directory for samples and recovery copies.
inline fs::path getUserDataDirectory() {
    return toFsPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) / "RigTailor";
}

}  // namespace rigtailor::ui
