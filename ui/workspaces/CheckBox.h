#pragma once

#include <QCheckBox>

namespace rigtailor::ui::workspaces {

/// Creates a check box that takes no focus on click, so that Space still toggles playback.
inline QCheckBox* createCheckBox(const char* name, const QString& text) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setFocusPolicy(Qt::TabFocus);
    return box;
}

}  // namespace rigtailor::ui::workspaces
