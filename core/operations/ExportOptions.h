#pragma once

#include "core/base/Schema.h"

#include <optional>
#include <span>

namespace rigtailor::operations {

/// The application that an export is for. It selects the format and meets that application's import rules.
enum class ExportPreset { Unity, Unreal, Godot, Blender };

/// The options of every operation that writes a model.
struct ExportOptions {
    bool isAnimationOnly = false;
    bool includesAllMeshes = false;
    std::optional<ExportPreset> preset;

    static const Schema& getSchema();
};

/// Returns the extension, with its dot, that `preset` requires.
std::string_view getPresetExtension(ExportPreset preset);

}  // namespace rigtailor::operations
