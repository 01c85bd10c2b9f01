#pragma once

#include "core/source/port/BodyParts.h"
#include "core/source/port/JiggleChains.h"
#include "core/source/port/PortMeshes.h"

/// Each function returns one section of a generated QC. File names are relative to the QC.
namespace rigtailor::source {

/// An `eyeball` of a `$model`, in model space.
struct PortEyeball {
    std::string name;
    std::string bone;
    Vector3d center;
    double diameter = 1;
    double outwardDegrees = 0;
    double irisSize = 1;
    std::string material;
    int file = 0;  ///< The index in `PortMeshes::files` of the mesh that has the material.
};

/// Returns `$body`, `$model`, `$bodygroup` and `$lod`. A file with flexes has a VTA with the same stem.
std::string formatMeshLines(const PortMeshes& meshes, std::span<const std::string> controllers,
                            std::span<const PortEyeball> eyeballs);

/// Returns `$cdmaterials` and, for several skins, `$texturegroup`.
std::string formatMaterialLines(std::string_view materialDirectory,
                                std::span<const std::vector<std::string>> skinFamilies);

std::string formatSkeletonLines(const studio::StudioSkeleton& bones);
std::string formatAttachmentLines(std::span<const studio::StudioAttachment> attachments,
                                  const studio::StudioSkeleton& bones);
std::string formatHitboxLines(std::string_view setName, std::span<const PortHitbox> hitboxes,
                              const studio::StudioSkeleton& bones);
std::string formatJiggleLines(std::span<const PortJiggleBone> jiggleBones, const studio::StudioSkeleton& bones);
std::string formatCollisionLines(std::string_view fileName, std::span<const RagdollPart> parts, double massKilograms,
                                 const studio::StudioSkeleton& bones);

/// Returns the three numbers of `vector` with three decimals.
std::string formatQcVector(const Vector3d& vector);

}  // namespace rigtailor::source
