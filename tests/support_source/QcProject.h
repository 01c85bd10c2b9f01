#pragma once

#include "core/formats/studio/StudioSkeleton.h"
#include "core/source/compiler/BoneTable.h"
#include "tests/support/TemporaryDirectory.h"

#include <string>
#include <string_view>

namespace rigtailor::test {

/// Returns the core bones of `stockId` with new lengths (legs times `legScale`) and raised arms, and a bone "Hair".
studio::StudioSkeleton createBiped(std::string_view stockId = "hl2_female", double legScale = 0.8);

/// Returns the index of a core bone: `shortName` "L_Calf" selects ValveBiped.Bip01_L_Calf.
BoneIndex getCoreBone(const studio::StudioSkeleton& bones, std::string_view shortName);

/// Removes the core bone `shortName` and reparents its children, preserving their model-space transforms.
studio::StudioSkeleton removeCoreBone(const studio::StudioSkeleton& bones, std::string_view shortName);

/// Rotates the axes of `bone` by the Euler angles `degrees`, preserving all joint positions.
studio::StudioSkeleton rotateBoneAxes(studio::StudioSkeleton bones, BoneIndex bone, const Vector3d& degrees);

std::string formatDefineBoneLines(const studio::StudioSkeleton& bones);

/// Returns an SMD with one small triangle per bone.
std::string formatMeshSmd(const studio::StudioSkeleton& bones);
std::string formatPoseSmd(const studio::StudioSkeleton& bones);

inline constexpr std::string_view chainLines = "$ikchain rhand ValveBiped.Bip01_R_Hand knee 0.707 0.707 0\n"
                                               "$ikchain lhand ValveBiped.Bip01_L_Hand knee 0.707 0.707 0\n"
                                               "$ikchain rfoot ValveBiped.Bip01_R_Foot knee 0.707 -0.707 0\n"
                                               "$ikchain lfoot ValveBiped.Bip01_L_Foot knee 0.707 -0.707 0\n";

/// The source files of a small test model: body.smd, idle.smd and model.qc.
struct QcProject {
    studio::StudioSkeleton bones = createBiped();
    std::string preamble;                        ///< QC lines inserted before `$body`.
    std::optional<std::string> skeleton;         ///< Replaces the `$definebone` lines.
    std::optional<studio::StudioSkeleton> mesh;  ///< Replaces `bones` in the SMDs.
    std::string chains{chainLines};
    std::string sequences;  ///< QC lines inserted between the sequences "idle" and "wave".
    std::string includedModel = "f_anm.mdl";

    std::string toQcText() const;

    /// Writes the files to `directory` and returns the QC's path.
    fs::path writeTo(const TemporaryDirectory& directory) const;
};

struct CompiledQc {
    source::QcDescription qc;
    source::BoneTable table;
    Diagnostics diagnostics;
};

Result<CompiledQc> compileQc(const fs::path& path);

/// Returns the maximum per-bone error of the QC's trick delta: the translation error against the stock-to-model offset
/// in units, plus the rotation in degrees. Throws unless the QC has exactly one trick.
double measureTrickError(const fs::path& path, std::string_view stockId = "hl2_female");

}  // namespace rigtailor::test
