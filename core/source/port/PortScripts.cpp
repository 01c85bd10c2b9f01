#include "core/source/port/PortScripts.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/source/port/HullContacts.h"

#include <ranges>

namespace rigtailor::source {
namespace {

std::string formatRoundedNumber(double value) {
    return formatShortest(std::round(1000 * value) / 1000);
}

/// The controllers and rules are global, so only the last `$model` with flexes has them.
std::string formatFaceBlock(const studio::StudioMesh& file, std::span<const std::string> controllers) {
    std::string lines;
    if (!file.flexes.empty()) {
        lines = std::format("    flexfile \"{}.vta\"\n    {{\n", file.name);
        for (size_t frame = 1; const studio::StudioFlex& flex : file.flexes) {
            lines += std::format("        flex \"{}\" frame {}\n", flex.name, frame++);
        }
        lines += "    }\n";
    }
    for (const std::string& name : controllers) {
        const char* group = name == "blink" ? "eyelid" : "face";
        lines += std::format("    flexcontroller {} range 0 1 {}\n", name == "jaw_drop" ? "phoneme" : group, name);
    }
    for (const std::string& name : controllers) {
        lines += std::format("    %{0} = {0}\n", name);
    }
    if (std::ranges::contains(controllers, "jaw_drop")) {
        // The Teeth shader takes its lighting from mouth 0.
        lines += "    mouth 0 \"mouth\" \"ValveBiped.Bip01_Head1\" 0 1 0\n    %mouth = jaw_drop\n";
    }
    return lines;
}

std::string formatEyeballLines(std::span<const PortEyeball> eyeballs, int file) {
    std::string lines;
    for (const PortEyeball& eye : eyeballs) {
        if (eye.file == file) {
            // The iris comes from the material's $iris, so its name here is unused.
            lines += std::format("    eyeball \"{0}\" \"{1}\" {2} \"{3}\" {4} {5} \"{3}\" {6}\n", eye.name, eye.bone,
                                 formatQcVector(eye.center), eye.material, formatRoundedNumber(eye.diameter),
                                 formatRoundedNumber(eye.outwardDegrees), formatRoundedNumber(eye.irisSize));
        }
    }
    if (!eyeballs.empty() && eyeballs.front().file == file) {
        lines +=
            "    flexcontroller eyes range -30 30 eyes_updown\n    flexcontroller eyes range -30 30 eyes_rightleft\n";
    }
    return lines;
}

std::string formatLodLines(const PortMeshes& meshes) {
    std::string lines;
    for (const PortLod& lod : meshes.lods) {
        lines += std::format("\n$lod {}\n{{\n", formatRoundedNumber(lod.distance));
        for (const auto& [from, to] : lod.replacements) {
            lines += to < 0 ? std::format("    removemodel \"{}.smd\"\n", meshes.files[from].name)
                            : std::format("    replacemodel \"{}.smd\" \"{}.smd\"\n", meshes.files[from].name,
                                          meshes.files[to].name);
        }
        lines += lod.omitsFlexes ? "    nofacial\n}\n" : "}\n";
    }
    return lines;
}

std::string formatJiggleOption(std::string_view name, std::initializer_list<double> values) {
    return std::format("        {} {}\n", name, joinText(values | std::views::transform(formatRoundedNumber), " "));
}

std::string formatJiggleTipBlock(const mdl::JiggleRule& rule) {
    std::string lines = formatJiggleOption("length", {rule.length}) + formatJiggleOption("tip_mass", {rule.tipMass});
    if (rule.isFlexible) {
        lines += formatJiggleOption("yaw_stiffness", {rule.yawStiffness}) +
                 formatJiggleOption("yaw_damping", {rule.yawDamping}) +
                 formatJiggleOption("pitch_stiffness", {rule.pitchStiffness}) +
                 formatJiggleOption("pitch_damping", {rule.pitchDamping});
    }
    if (const mdl::JiggleRule defaults; rule.isFlexible && (rule.alongStiffness != defaults.alongStiffness ||
                                                            rule.alongDamping != defaults.alongDamping)) {
        lines += formatJiggleOption("along_stiffness", {rule.alongStiffness}) +
                 formatJiggleOption("along_damping", {rule.alongDamping});
    }
    lines += rule.isFlexible && !rule.keepsLength ? "        allow_length_flex\n" : "";
    lines += rule.maxAngle ? formatJiggleOption("angle_constraint", {toDegrees(*rule.maxAngle)}) : "";
    for (size_t axis = 0; axis < 2; ++axis) {
        const std::string name = axis == 0 ? "yaw" : "pitch";
        if (const mdl::JiggleRange& range = rule.tipRanges[axis]; rule.hasTipRange[axis]) {
            lines += formatJiggleOption(name + "_constraint", {toDegrees(range.min), toDegrees(range.max)});
            lines += range.friction == 0 ? "" : formatJiggleOption(name + "_friction", {range.friction});
            lines += range.bounce == 0 ? "" : formatJiggleOption(name + "_bounce", {range.bounce});
        }
    }
    return std::format("    {}\n    {{\n{}    }}\n", rule.isFlexible ? "is_flexible" : "is_rigid", lines);
}

std::string formatJiggleBaseBlock(const mdl::JiggleRule& rule) {
    std::string lines = formatJiggleOption("base_mass", {rule.baseMass}) +
                        formatJiggleOption("stiffness", {rule.baseStiffness}) +
                        formatJiggleOption("damping", {rule.baseDamping});
    for (size_t axis = 0; const std::string name : {"left", "up", "forward"}) {
        const mdl::JiggleRange& range = rule.baseRanges[axis++];
        lines += formatJiggleOption(name + "_constraint", {range.min, range.max}) +
                 formatJiggleOption(name + "_friction", {range.friction});
    }
    return std::format("    has_base_spring\n    {{\n{}    }}\n", lines);
}

}  // namespace

std::string formatQcVector(const Vector3d& vector) {
    return joinText(vector | std::views::transform(formatRoundedNumber), " ");
}

std::string formatMeshLines(const PortMeshes& meshes, std::span<const std::string> controllers,
                            std::span<const PortEyeball> eyeballs) {
    const auto lastFlexed =
        std::ranges::find_last_if(meshes.files, [](const studio::StudioMesh& file) { return !file.flexes.empty(); });
    std::string lines = "\n";
    for (const BodyGroup& part : meshes.bodyParts) {
        if (part.submodels.size() > 1) {
            lines += std::format("$bodygroup \"{}\"\n{{\n", part.name);
            for (const Submodel& submodel : part.submodels) {
                lines += submodel.meshes.empty()
                             ? "    blank\n"
                             : std::format("    studio \"{}.smd\"\n", meshes.files[submodel.meshes.front()].name);
            }
            lines += "}\n";
            continue;
        }
        const int index = part.submodels.front().meshes.front();
        const studio::StudioMesh& file = meshes.files[index];
        const bool hasRules = lastFlexed.begin() == meshes.files.begin() + index;
        const std::string block =
            formatEyeballLines(eyeballs, index) + formatFaceBlock(file, hasRules ? controllers : controllers.first(0));
        lines += block.empty() ? std::format("$body \"{}\" \"{}.smd\"\n", part.name, file.name)
                               : std::format("$model \"{}\" \"{}.smd\" {{\n{}}}\n", part.name, file.name, block);
    }
    return lines + formatLodLines(meshes);
}

std::string formatMaterialLines(std::string_view materialDirectory,
                                std::span<const std::vector<std::string>> skinFamilies) {
    std::string lines = std::format("\n$cdmaterials \"{}/\"\n", materialDirectory);
    if (skinFamilies.empty()) {
        return lines;
    }
    lines += "$texturegroup \"skinfamilies\"\n{\n";
    for (const std::vector<std::string>& family : skinFamilies) {
        lines += std::format("    {{ \"{}\" }}\n", joinText(family, "\" \""));
    }
    return lines + "}\n";
}

std::string formatSkeletonLines(const studio::StudioSkeleton& bones) {
    std::string lines = "\n// Valve's bones, then the model's own bones.\n";
    for (const studio::StudioBone& bone : bones) {
        lines += std::format("$definebone \"{}\" \"{}\" {} 0 0 0 0 0 0\n", bone.name,
                             bone.parent == noBone ? "" : bones[bone.parent].name,
                             studio::formatQcTransform(bone.parentFromBone));
    }
    return lines;
}

std::string formatAttachmentLines(std::span<const studio::StudioAttachment> attachments,
                                  const studio::StudioSkeleton& bones) {
    std::string lines = "\n";
    for (const auto& [name, bone, transform] : attachments) {
        const Vector3d degrees = rotationToEuler(transform.linear()) * toDegrees(1.0);
        lines += std::format("$attachment \"{}\" \"{}\" {} rotate {}\n", name, bones[bone].name,
                             formatQcVector(transform.translation()),
                             formatQcVector({degrees.y(), degrees.z(), degrees.x()}));
    }
    return lines;
}

std::string formatHitboxLines(std::string_view setName, std::span<const PortHitbox> hitboxes,
                              const studio::StudioSkeleton& bones) {
    std::string lines =
        std::format("\n// Groups: 1 head, 2 chest, 3 stomach, 4 and 5 arms, 6 and 7 legs.\n$hboxset \"{}\"\n", setName);
    for (const PortHitbox& hitbox : hitboxes) {
        lines += std::format("$hbox {} \"{}\" {} {}\n", hitbox.group, bones[hitbox.bone].name,
                             formatQcVector(hitbox.boxInBone.min()), formatQcVector(hitbox.boxInBone.max()));
    }
    return lines;
}

std::string formatJiggleLines(std::span<const PortJiggleBone> jiggleBones, const studio::StudioSkeleton& bones) {
    std::string lines;
    for (const mdl::JiggleRule& rule : jiggleBones | std::views::transform(&PortJiggleBone::rule)) {
        const std::string blocks = (rule.isFlexible || rule.isRigid ? formatJiggleTipBlock(rule) : "") +
                                   (rule.hasBaseSpring ? formatJiggleBaseBlock(rule) : "");
        lines += blocks.empty() ? "" : std::format("\n$jigglebone \"{}\"\n{{\n{}}}\n", bones[rule.bone].name, blocks);
    }
    return lines;
}

std::string formatCollisionLines(std::string_view fileName, std::span<const RagdollPart> parts, double massKilograms,
                                 const studio::StudioSkeleton& bones) {
    std::string lines =
        std::format("\n// The ragdoll. Limits are degrees from the bind pose: minimum, maximum, then friction.\n"
                    "$collisionjoints \"{}\"\n{{\n    $mass {}\n    $inertia 10\n    $damping 0.01\n"
                    "    $rotdamping 1.5\n    $rootbone \"{}\"\n",
                    fileName, formatFixed(massKilograms, 0), bones.front().name);
    for (const RagdollPart& part : parts.subspan(1)) {
        lines += '\n';
        for (const auto& [axis, range] : std::views::enumerate(part.limits)) {
            lines += std::format("    $jointconstrain \"{}\" {} limit {} {} 0\n", bones[part.bone].name, "xyz"[axis],
                                 formatShortest(range.min), formatShortest(range.max));
        }
    }
    const std::vector<std::pair<BoneIndex, BoneIndex>> pairs = findCollisionPairs(parts, bones);
    lines += pairs.empty() ? "" : "\n    // Only these pairs collide. The others start inside each other.\n";
    for (const auto& [a, b] : pairs) {
        lines += std::format("    $jointcollide \"{}\" \"{}\"\n", bones[a].name, bones[b].name);
    }
    return lines + "}\n";
}

}  // namespace rigtailor::source
