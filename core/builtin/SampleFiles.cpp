#include "core/builtin/SampleFiles.h"

#include "core/builtin/SampleModel.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/source/ModelConversion.h"

namespace rigtailor::builtin {
namespace {

constexpr std::string_view qcPattern =
    R"(// RigTailor's sample: a player model with short legs, long arms and a big head.
// It has no proportion trick, so the stock animations would stretch it to their own build.

$modelname "rigtailor/mannequin.mdl"
$cdmaterials "models/rigtailor/"
$surfaceprop "wood"

$body "body" "mannequin.smd"

$bodygroup "hat"
{{
    studio "hat.smd"
    blank
}}

// Valve's bones at this model's own lengths, then two of its own for the hat.
{}
$attachment "anim_attachment_RH" "ValveBiped.Anim_Attachment_RH" 0 0 0 rotate -90 -90 0
$attachment "anim_attachment_LH" "ValveBiped.Anim_Attachment_LH" 0 0 0 rotate -90 -90 0

// The stock animations expect these four chains, in this order.
$ikchain "rhand" "ValveBiped.Bip01_R_Hand" knee 0.707 0.707 0
$ikchain "lhand" "ValveBiped.Bip01_L_Hand" knee 0.707 0.707 0
$ikchain "rfoot" "ValveBiped.Bip01_R_Foot" knee 0.707 -0.707 0
$ikchain "lfoot" "ValveBiped.Bip01_L_Foot" knee 0.707 -0.707 0
$ikautoplaylock "rfoot" 0.5 0.1
$ikautoplaylock "lfoot" 0.5 0.1

$sequence "idle" "idle.smd" fps 30 loop

// Garry's Mod's animations for female players.
$includemodel "f_anm.mdl"
)";

std::string formatSampleQc(const studio::StudioSkeleton& skeleton) {
    std::string lines;
    for (const studio::StudioBone& bone : skeleton) {
        lines += std::format("$definebone \"{}\" \"{}\" {} 0 0 0 0 0 0\n", bone.name,
                             bone.parent == noBone ? "" : skeleton[bone.parent].name,
                             studio::formatQcTransform(bone.parentFromBone));
    }
    return std::format(qcPattern, lines);
}

std::string formatSampleVmt(const Material& material) {
    const Eigen::Array3f srgb = material.baseColor.head<3>().array().pow(1 / 2.2F);
    return std::format("\"VertexLitGeneric\"\n{{\n    \"$color2\" \"[{:.3f} {:.3f} {:.3f}]\"\n}}\n", srgb[0], srgb[1],
                       srgb[2]);
}

}  // namespace

FilePlan planSampleFiles(const fs::path& directory) {
    Model model = buildSampleModel();
    model.clips.resize(1);
    Diagnostics diagnostics;
    studio::StudioModel studio = *source::fromModel(model, diagnostics);
    studio.bones = buildSampleSkeleton();  // Avoids the float rounding in `Model`.

    FilePlan plan{{directory / "mannequin.qc", formatSampleQc(studio.bones)}};
    for (const studio::StudioMesh& mesh : std::exchange(studio.meshes, {})) {
        studio.meshes = {mesh};
        plan.push_back({directory / (mesh.name + ".smd"), *studio::writeSmd(studio)});
    }
    plan.push_back({directory / "idle.smd", *studio::writeSmd(studio, &studio.clips.front())});
    const fs::path materials = directory / "materials" / "models" / "rigtailor";
    for (const Material& material : model.materials) {
        plan.push_back({materials / (material.name + ".vmt"), formatSampleVmt(material)});
    }
    return plan;
}

}  // namespace rigtailor::builtin
