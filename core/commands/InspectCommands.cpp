#include "core/animation/Sampling.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/commands/ReplyFields.h"
#include "core/commands/game/GameCommands.h"

#include <nlohmann/json.hpp>

#include <format>
#include <ranges>

namespace rigtailor::commands {
namespace {

Json serializeProperties(const Properties& properties) {
    Json object = Json::object();
    for (const auto& [key, value] : properties) {
        object[key] = std::visit([](const auto& alternative) { return Json(alternative); }, value);
    }
    return object;
}

constexpr int inspectedDecimals = 6;

Json serializeNumbers(const Eigen::VectorXf& vector) {
    return toRoundedJsonArray(vector.cast<double>(), inspectedDecimals);
}

template <class Range>
Json serializeNames(const Range& items) {
    Json list = Json::array();
    for (const auto& item : items) {
        list.push_back(item.name);
    }
    return list;
}

void describeBones(CommandOutput& output, const Skeleton& skeleton) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, skeleton.bindPose);
    const std::vector<std::vector<BoneIndex>> children = skeleton.buildChildLists();
    output.fields["bones"] = Json::array();
    std::vector<std::pair<BoneIndex, size_t>> stack;
    for (BoneIndex index = 0; index < skeleton.size(); ++index) {
        const Bone& bone = skeleton.bones[index];
        const Transform& local = skeleton.bindPose[index];
        output.fields["bones"].push_back(
            {{"name", bone.name},
             {"parent", bone.parent == noBone ? Json() : Json(skeleton.bones[bone.parent].name)},
             {"joint", bone.isJoint},
             {"position", serializeNumbers(Vector3f(modelFromBone[index].translation()))},
             {"local",
              {{"translation", serializeNumbers(local.translation)},
               {"rotation", serializeNumbers(local.rotation.coeffs())},
               {"scale", serializeNumbers(local.scale)}}},
             {"properties", serializeProperties(bone.properties)}});
        if (bone.parent == noBone) {
            stack.insert(stack.begin(), {index, 1});
        }
    }
    output.text += std::format("\n{}\n", formatCount(skeleton.bones.size(), "bone"));
    while (!stack.empty()) {
        const auto [bone, depth] = stack.back();
        stack.pop_back();
        output.text += std::format("{:{}}{}\n", "", 2 * std::min<size_t>(depth, 40), skeleton.bones[bone].name);
        for (const BoneIndex child : children[bone] | std::views::reverse) {
            stack.emplace_back(child, depth + 1);
        }
    }
}

void describeMeshes(CommandOutput& output, const Model& model, const BodyGroupSelection& selection) {
    output.fields["meshes"] = Json::array();
    output.text += std::format("\n{}\n", formatCount(model.meshes.size(), "mesh", "meshes"));
    const std::vector<bool> isVisible = computeMeshVisibility(model, selection);
    for (const auto& [index, mesh] : std::views::enumerate(model.meshes)) {
        output.fields["meshes"].push_back(
            {{"name", mesh.name},
             {"vertices", mesh.positions.size()},
             {"triangles", mesh.countTriangles()},
             {"skinned", !mesh.skin.joints.empty() && !mesh.skin.isRigid},
             {"visible", bool{isVisible[index]}},
             {"lod", mesh.lodGroup.empty() ? Json() : Json{{"group", mesh.lodGroup}, {"level", mesh.lodLevel}}},
             {"morphs", serializeNames(mesh.morphs)},
             {"attributes", serializeNames(mesh.attributes)},
             {"properties", serializeProperties(mesh.properties)}});
        output.text +=
            std::format("  {}: {}, {}{}{}\n", mesh.name, formatCount(mesh.positions.size(), "vertex", "vertices"),
                        formatCount(mesh.countTriangles(), "triangle"),
                        mesh.morphs.empty() ? "" : ", " + formatCount(mesh.morphs.size(), "morph"),
                        isVisible[index] ? "" : ", hidden");
    }
    output.fields["materials"] = Json::array();
    for (const Material& material : model.materials) {
        output.fields["materials"].push_back(
            {{"name", material.name},
             {"colour", serializeNumbers(material.baseColor)},
             {"texture", material.texture < 0 ? Json() : Json(model.textures[material.texture].name)}});
    }
    output.text += std::format("\n{}, {}\n", formatCount(model.materials.size(), "material"),
                               formatCount(model.textures.size(), "texture"));
}

void describeClips(CommandOutput& output, const Model& model) {
    output.fields["clips"] = Json::array();
    output.text += std::format("\n{}\n", formatCount(model.clips.size(), "clip"));
    for (size_t index = 0; index < model.clips.size(); ++index) {
        const Clip& clip = model.clips[index];
        output.fields["clips"].push_back({{"name", clip.name},
                                          {"duration", toRoundedJson(clip.duration, inspectedDecimals)},
                                          {"fps", toRoundedJson(clip.framesPerSecond, inspectedDecimals)},
                                          {"frames", animation::countFrames(clip)}});
        output.text += std::format("{:>4}  {}: {:.2f} s, {}\n", index, clip.name, clip.duration,
                                   formatCount(animation::countFrames(clip), "frame"));
    }
}

/// Source-specific lists are omitted from the text output when empty.
void describeSourceParts(CommandOutput& output, const Model& model) {
    const auto addRow = [&](const char* key, std::string_view heading, Json entry, const std::string& detail) {
        output.text += output.fields[key].empty() ? std::format("\n{}\n", heading) : "";
        output.text += std::format("  {}: {}\n", entry["name"].get<std::string>(), detail);
        output.fields[key].push_back(std::move(entry));
    };
    for (const char* key : {"body_groups", "attachments", "ik_chains"}) {
        output.fields[key] = Json::array();
    }
    for (const BodyGroup& group : model.bodyGroups) {
        const auto submodels = serializeNames(group.submodels).get<std::vector<std::string>>();
        addRow("body_groups", "Body groups", {{"name", group.name}, {"choices", submodels}}, joinText(submodels, ", "));
    }
    for (const Attachment& attachment : model.attachments) {
        const std::string& bone = model.skeleton.bones[attachment.bone].name;
        addRow("attachments", "Attachments", {{"name", attachment.name}, {"bone", bone}}, bone);
    }
    for (const IkChain& chain : model.ikChains) {
        std::vector<std::string> jointNames;
        jointNames.reserve(chain.joints.size());
        for (const BoneIndex joint : chain.joints) {
            jointNames.push_back(model.skeleton.bones[joint].name);
        }
        addRow("ik_chains", "IK chains", {{"name", chain.name}, {"bones", jointNames}}, joinText(jointNames, " > "));
    }
}

void describeAvatarParts(CommandOutput& output, const Model& model) {
    const ModelMetadata& metadata = model.metadata;
    output.fields["metadata"] = {{"title", metadata.title},
                                 {"authors", metadata.authors},
                                 {"copyright", metadata.copyright},
                                 {"license", metadata.license},
                                 {"forbids_redistribution", metadata.forbidsRedistribution},
                                 {"forbids_modification", metadata.forbidsModification}};
    output.fields["expressions"] = serializeNames(model.expressions);
    output.fields["spring_bones"] = Json::array();
    for (const SpringBone& spring : model.springRig.springBones) {
        Json boneNames = Json::array();
        for (const SpringJoint& joint : spring.joints) {
            boneNames.push_back(model.skeleton.bones[joint.bone].name);
        }
        output.fields["spring_bones"].push_back({{"name", spring.name}, {"bones", std::move(boneNames)}});
    }
    if (!model.expressions.empty() || !model.springRig.springBones.empty()) {
        output.text += std::format("\n{}, {}\n", formatCount(model.expressions.size(), "expression"),
                                   formatCount(model.springRig.springBones.size(), "spring bone"));
    }
    if (!metadata.license.empty()) {
        output.text += std::format("\nLicense: {}\n", metadata.license);
    }
}

void replyWithInspection(CommandOutput& output, const operations::Inspection& inspection) {
    if (const auto* archive = std::get_if<std::shared_ptr<const Archive>>(&inspection)) {
        describeArchive(output, **archive);
        return;
    }
    const auto& loaded = std::get<operations::LoadedModel>(inspection);
    const Model& model = *loaded.asset->model;
    output.fields["format"] = getFormatName(model.format);
    output.text = std::format("{} ({})\n", formatPath(loaded.asset->path), getFormatName(model.format));
    describeBones(output, model.skeleton);
    describeMeshes(output, model, loaded.settings.bodyGroupSelection);
    describeClips(output, model);
    describeSourceParts(output, model);
    describeAvatarParts(output, model);
}

}  // namespace

std::vector<Command> createInspectCommands() {
    return {
        createCommand({"model.inspect", CommandKind::Query,
                       "Describe a model's bones, meshes, materials and clips, or list an archive", "inspect"},
                      operations::inspectFile, replyWithInspection),
        createCommand({"model.convert", CommandKind::Job, "Save a model as GLB, glTF, VRM, FBX, BVH or SMD", "convert"},
                      operations::convertModel, replyWithWrittenFiles)};
}

}  // namespace rigtailor::commands
