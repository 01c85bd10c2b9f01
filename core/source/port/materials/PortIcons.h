#pragma once

#include "core/source/port/materials/PortMaterials.h"

namespace rigtailor::source {

struct PortIcons {
    std::string spawnIconVtf;   ///< The head and chest, 256 by 256 pixels.
    std::string thumbnailJpeg;  ///< The whole model, 512 by 512 pixels.
};

/// Renders `meshes`, which stand along +Z and face -Y, with the materials that `convertPortMaterials` assigned.
/// `headPosition` is the head joint.
PortIcons renderPortIcons(std::span<const studio::StudioMesh* const> meshes, const PortMaterials& materials,
                          const Vector3d& headPosition);

/// Plans `outputDirectory`/materials/vgui/entities/`identifier`.vmt and .vtf, the icon of an NPC list entry.
FilePlan planSpawnIconFiles(const PortIcons& icons, const fs::path& outputDirectory, const std::string& identifier);

}  // namespace rigtailor::source
