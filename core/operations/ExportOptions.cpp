#include "core/operations/ExportOptions.h"

#include "core/base/SchemaTable.h"

namespace rigtailor::operations {

RT_SCHEMA(ExportOptions,
          describeArgument(&T::isAnimationOnly, "animation_only",
                           "Write the skeleton and the clips, without meshes or textures", "--animation-only"),
          describeArgument(&T::includesAllMeshes, "all_meshes",
                           "Also write hidden meshes, lower LODs and unselected submodels", "--all-meshes"),
          describeArgument(&T::preset, "preset", "The application that imports the file", "--preset NAME")
              .values({"unity", "unreal", "godot", "blender"}))

std::string_view getPresetExtension(ExportPreset preset) {
    return preset == ExportPreset::Unity || preset == ExportPreset::Unreal ? ".fbx" : ".glb";
}

}  // namespace rigtailor::operations
