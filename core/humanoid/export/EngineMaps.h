#pragma once

#include "core/base/Diagnostic.h"
#include "core/humanoid/HumanoidMap.h"

/// Serializers for game engine bone maps. Engines look up bones by name, so a mapped bone whose name is duplicated or
/// is not UTF-8 gets the warning "map.ambiguous-name".
namespace rigtailor::humanoid {

/// Returns a Godot 4 BoneMap resource (.tres) for SkeletonProfileHumanoid. As in Godot's importers, ':' and '/' in
/// names become '_'. Godot's Root is the topmost joint above the hips.
std::string serializeGodotBoneMap(const Skeleton& skeleton, const HumanoidMap& map, Diagnostics& diagnostics);

/// Returns a Unity human template (.ht). `assetName` is the file name without its extension.
std::string serializeUnityTemplate(const Skeleton& skeleton, const HumanoidMap& map, std::string_view assetName,
                                   Diagnostics& diagnostics);

}  // namespace rigtailor::humanoid
