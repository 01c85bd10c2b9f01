#pragma once

#include "core/base/Diagnostic.h"

#include <QIcon>

namespace rigtailor::ui::widgets {

enum class IconId {
    Add,
    Axes,
    Back,
    Bone,
    Close,
    Copy,
    Success,
    Drop,
    Error,
    Export,
    File,
    Collapsed,
    Directory,
    Frame,
    Info,
    Key,
    Loop,
    Mesh,
    Move,
    Names,
    NextFrame,
    Node,
    Patch,
    Pause,
    Character,
    Play,
    PreviousFrame,
    Ruler,
    Scale,
    Search,
    Texture,
    Check,
    Rotate,
    Expanded,
    Warning,
    Weights,
    Wireframe,
};

/// Returns a resolution-independent icon, in `color` if that is valid and otherwise in the theme's color.
QIcon createIcon(IconId iconId, const QColor& color = {});

IconId getSeverityIcon(Severity severity);

}  // namespace rigtailor::ui::widgets
