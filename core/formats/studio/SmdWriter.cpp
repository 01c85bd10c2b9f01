#include "core/formats/studio/SmdWriter.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::studio {
namespace {

constexpr std::string_view defaultMaterialName = "no_material";

std::string sanitizeName(std::string_view name) {
    std::string sanitized(name);
    std::ranges::replace_if(sanitized, [](unsigned char byte) { return byte < ' ' || byte == '"'; }, '_');
    return sanitized;
}

Status checkSmdName(std::string_view kind, const std::string& name, const std::string& validName) {
    if (name == validName) {
        return {};
    }
    return makeError("smd.bad-name", {}, "An SMD cannot represent the {} name '{}'. Rename it, for example to '{}'.",
                     kind, name, validName);
}

void appendNumbers(std::string& text, const auto& numbers) {
    for (const double number : numbers) {
        text += ' ';
        text += formatFixed(number);
    }
}

void appendFrame(std::string& text, size_t time, const StudioPose& pose) {
    text += std::format("time {}\n", time);
    for (size_t bone = 0; bone < pose.size(); ++bone) {
        text += std::to_string(bone);
        appendNumbers(text, Vector3d(pose[bone].translation()));
        appendNumbers(text, rotationToEuler(pose[bone].linear()));
        text += '\n';
    }
}

std::string formatCornerRow(const StudioMesh& mesh, size_t vertex) {
    const std::span<const BoneWeight> influences = mesh.getInfluences(vertex);
    auto row = std::to_string(influences.empty() ? 0 : std::ranges::max(influences, {}, &BoneWeight::weight).bone);
    appendNumbers(row, mesh.positions[vertex]);
    appendNumbers(row, mesh.normals[vertex]);
    appendNumbers(row, mesh.uvs.empty() ? Vector2f(0, 0) : mesh.uvs[vertex]);
    row += std::format(" {}", influences.size());
    for (const BoneWeight& influence : influences) {
        row += std::format(" {} {}", influence.bone, formatFixed(influence.weight));
    }
    return row + '\n';
}

Status appendTriangles(std::string& text, const StudioMesh& mesh, std::span<const std::string> materials) {
    std::vector<std::string> rows;
    rows.reserve(mesh.positions.size());
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        rows.push_back(formatCornerRow(mesh, vertex));
    }
    for (const MeshPart& part : mesh.parts) {
        const std::string material(part.material < 0 ? defaultMaterialName : materials[part.material]);
        RT_CHECK(checkSmdName("material", material, toSmdMaterialName(material)));
        for (std::uint32_t corner = 0; corner < part.indexCount; ++corner) {
            if (corner % 3 == 0) {
                text.append(material).push_back('\n');
            }
            text += rows[mesh.indices[part.firstIndex + corner]];
        }
    }
    return {};
}

}  // namespace

std::string toSmdBoneName(std::string_view name) {
    return name.empty() ? "bone" : sanitizeName(name);
}

std::string toSmdMaterialName(std::string_view name) {
    const std::string sanitized = sanitizeName(trimWhitespace(name));
    if (sanitized.empty()) {
        return std::string(defaultMaterialName);
    }
    const bool isEndKeyword = equalsIgnoringCase(sanitized.substr(0, sanitized.find(' ')), "end");
    return isEndKeyword || sanitized.starts_with("//") ? '_' + sanitized : sanitized;
}

Result<std::string> writeSmd(const StudioModel& model, const StudioClip* clip) {
    if (model.bones.empty()) {
        return makeError("smd.no-bones", {}, "An SMD needs a bone, and this model has none.");
    }
    std::string text = "version 1\nnodes\n";
    StudioPose bindPose;
    for (const StudioBone& bone : model.bones) {
        RT_CHECK(checkSmdName("bone", bone.name, toSmdBoneName(bone.name)));
        text += std::format("{} \"{}\" {}\n", bindPose.size(), bone.name, bone.parent);
        bindPose.push_back(bone.parentFromBone);
    }
    text += "end\nskeleton\n";
    const bool hasFrames = clip != nullptr && !clip->frames.empty();
    for (size_t time = 0; time < (hasFrames ? clip->frames.size() : 1); ++time) {
        appendFrame(text, time, hasFrames ? clip->frames[time] : bindPose);
    }
    text += "end\n";
    if (clip == nullptr && !model.meshes.empty()) {
        text += "triangles\n";
        for (const StudioMesh& mesh : model.meshes) {
            RT_CHECK(appendTriangles(text, mesh, model.materials));
        }
        text += "end\n";
    }
    return text;
}

}  // namespace rigtailor::studio
