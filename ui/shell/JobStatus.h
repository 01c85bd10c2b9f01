#pragma once

#include "ui/session/EditorContext.h"

#include <QStatusBar>

namespace rigtailor::ui::shell {

/// The status bar: the last message, and the running job's title, progress and Cancel button.
class JobStatus : public QStatusBar {
    Q_OBJECT
public:
    explicit JobStatus(EditorContext& context);
};

}  // namespace rigtailor::ui::shell
