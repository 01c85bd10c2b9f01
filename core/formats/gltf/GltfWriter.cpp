#include "core/formats/gltf/GltfWriter.h"

#include "core/base/Base64.h"
#include "core/base/Paths.h"
#include "core/base/Resources.h"
#include "core/formats/gltf/document/Container.h"
#include "core/formats/gltf/writing/CameraLightWriter.h"
#include "core/formats/gltf/writing/ClipWriter.h"
#include "core/formats/gltf/writing/MaterialWriter.h"
#include "core/formats/gltf/writing/NodeWriter.h"
#include "core/formats/gltf/writing/SpringWriter.h"
#include "core/formats/gltf/writing/TextureWriter.h"
#include "core/formats/gltf/writing/VrmWriter.h"
#include "core/model/EditedFormatData.h"
#include "core/model/Invariants.h"
#include "core/model/MeshSpace.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

/// Copies the root's extras, extensions and asset information from `source`.
void copyRootDefinition(OutputDocument& output, const SourceObject& source) {
    const SourceFile& file = *source.file;
    json members;
    for (const char* key : {"extras", "extensions"}) {
        if (const json& value = findMember(*file.root, {key}); !value.is_null()) {
            members[key] = value;
        }
    }
    // These arrays are rebuilt from the references to them.
    eraseMember(members, {"extensions", "KHR_lights_punctual", "lights"});
    eraseMember(members, {"extensions", "KHR_materials_variants", "variants"});
    eraseMember(members, {"extensions", "KHR_xmp_json_ld", "packets"});
    output.root.update(output.copyDefinition(file, members), true);
    for (const auto& [extension, array, kind] : {std::tuple{"KHR_materials_variants", "variants", ObjectKind::Variant},
                                                 {"KHR_xmp_json_ld", "packets", ObjectKind::XmpPacket}}) {
        for (int index = 0; index < std::ssize(listItems(*file.root, {"extensions", extension, array})); ++index) {
            output.resolveReference(file, kind, index);
        }
    }
    output.root["asset"] = output.copyDefinition(file, findMember(*file.root, {"asset"}));
}

/// Copies the textures of `file` in their order, because `extras` may hold their indices and be their only reference.
/// An export that omits or replaces materials, or that changes the VRM version, copies only the referenced textures.
void copySourceTextures(OutputDocument& output, const SourceFile& file) {
    const Model& model = output.model;
    const auto hasSource = [&](const Material& material) {
        const SourceObject* source = findSource(material.formatData);
        return source != nullptr && source->file.get() == &file;
    };
    if (model.meshes.empty() || output.vrmVersion != file.vrmVersion ||
        model.materials.size() != file.materials.size() || !std::ranges::all_of(model.materials, hasSource)) {
        return;
    }
    for (int index = 0; index < std::ssize(listItems(*file.root, {"textures"})); ++index) {
        output.resolveReference(file, ObjectKind::Texture, index);
    }
}

/// Copies the objects that nothing in `file` refers to, unless the export is without the file's meshes.
void copyUnusedObjects(OutputDocument& output, const SourceFile& file) {
    const Model& model = output.model;
    if (!getRecordedEdits(model.formatData).omitsUnusedObjects && (!model.meshes.empty() || !file.hasSceneMeshes)) {
        copyUnusedTextureData(output, file);
        copyUnusedCamerasAndLights(output, file);
    }
}

void writeAssetInformation(const ModelMetadata& metadata, json& asset) {
    asset["version"] = "2.0";
    asset["generator"] = std::format("RigTailor {}", getProductVersion());
    asset.erase("minVersion");
    asset.erase("copyright");
    if (!metadata.copyright.empty()) {
        asset["copyright"] = metadata.copyright;
    }
}

/// Engines take the nodes of an animated model as its reference pose, so they get the bind pose, and each clip gets the
/// node pose of the values that it does not animate. A static model or a VRM avatar is defined by its node pose.
const Pose& selectPose(OutputDocument& output, VrmVersion sourceVersion) {
    const Skeleton& skeleton = output.model.skeleton;
    // After an avatar's rest pose is edited, only its node pose has the saved pose that a VRM keeps.
    if (std::ranges::any_of(skeleton.bones, [](const Bone& bone) {
            return getRecordedEdits(bone.formatData).bindFromRest.has_value();
        })) {
        return output.vrmVersion != VrmVersion::None ? skeleton.nodePose : skeleton.bindPose;
    }
    if (!hasSourceNodePose(skeleton)) {
        return skeleton.bindPose;
    }
    if (output.vrmVersion != VrmVersion::None) {
        return sourceVersion != VrmVersion::None ? skeleton.nodePose : skeleton.bindPose;
    }
    if (output.model.clips.empty()) {
        return skeleton.nodePose;
    }
    const auto isNear = [](const Transform& a, const Transform& b) {
        return isSameTransform(a.matrix(), b.matrix(), 1e-3F);
    };
    output.countDropped("node pose", std::ranges::equal(skeleton.nodePose, skeleton.bindPose, isNear) ? 0 : 1);
    return skeleton.bindPose;
}

/// An extension is required if a source file required it, or if it holds the only image of a texture.
void declareExtensions(OutputDocument& output) {
    std::set<std::string> usedNames;
    std::set<std::string> requiredNames;
    visitObjects(output.root, [&](json& object) {
        filterExtensions(object, [&](const std::string& name, const json&) {
            usedNames.insert(name);
            return true;
        });
    });
    for (const SourceFile* file : output.sourceFiles) {
        for (const json& name : listItems(*file->root, {"extensionsRequired"})) {
            requiredNames.insert(getString(name, {}));
        }
    }
    filterPath(output.root, "textures/[]", [&](json& texture) {
        filterExtensions(texture, [&](const std::string& name, const json& extension) {
            if (!texture.contains("source") && extension.contains("source")) {
                requiredNames.insert(name);
            }
            return true;
        });
        return true;
    });
    for (const std::string& name : usedNames) {
        output.root["extensionsUsed"].push_back(name);
        if (requiredNames.contains(name)) {
            output.root["extensionsRequired"].push_back(name);
        }
    }
}

PlannedFile serializeDocument(OutputDocument& output, bool isBinary) {
    std::string text = output.root.dump(isBinary ? -1 : 2, ' ', false, json::error_handler_t::replace);
    text.erase(text.find_last_not_of('\n', text.size() - 2) + 1);  // Reopens the root object.
    text += output.buffer.formatMembers();
    const size_t byteCount = output.buffer.getByteCount();
    if (byteCount > 0) {
        text += std::format(R"(,"buffers":[{{"byteLength":{})", byteCount);
    }
    PlannedFile file{.path = output.location.file, .appendedChunks = output.buffer.takeChunks()};
    if (isBinary) {
        file.bytes = createGlbPrefix(std::move(text) + (byteCount > 0 ? "}]}" : "}"), byteCount);
    } else if (byteCount > 0) {
        file.appendedChunks = {encodeBase64(file.joinChunks()), "\"}]\n}\n"};
        file.bytes = std::move(text) + ",\"uri\":\"data:application/octet-stream;base64,";
    } else {
        file.bytes = std::move(text) + "\n}\n";
    }
    return file;
}

}  // namespace

Result<FilePlan> writeGltf(const Model& model, const fs::path& outputPath, WriteReport& report) {
    const SourceLocation location{outputPath};
    const std::string extension = getLowerExtension(outputPath);
    if (extension != ".glb" && extension != ".gltf" && extension != ".vrm") {
        return makeError("gltf.output-extension", location, "The glTF file name '{}' must end in .glb, .gltf or .vrm.",
                         formatPath(outputPath.filename()));
    }
    RT_CHECK(checkInvariants(model, location));
    json root = json::object();
    OutputDocument output{model, location, report, root};
    const SourceObject* source = findSource(model.formatData);
    const VrmVersion sourceVersion = source != nullptr ? source->file->vrmVersion : VrmVersion::None;
    const bool isVrm = extension == ".vrm";
    if (isVrm) {
        RT_CHECK(checkVrmRoles(model, location));
        output.vrmVersion = sourceVersion == VrmVersion::None ? VrmVersion::Vrm1 : sourceVersion;
    }
    if (source != nullptr) {
        copyRootDefinition(output, *source);
        copySourceTextures(output, *source->file);
    }
    writeAssetInformation(model.metadata, ensureObject(root, {"asset"}));
    writeMaterials(output);
    const WrittenSkins skins = writeSkins(output);
    const std::vector<OutputNode> nodes = buildNodeGraph(output, selectPose(output, sourceVersion), skins);
    writeScenes(output, nodes, skins);
    if (source != nullptr) {
        copyUnusedObjects(output, *source->file);
    }
    if (isVrm) {
        writeVrm(output);
        writeSpringRig(output);
    }
    for (const Clip& clip : model.clips) {
        writeClip(output, clip, nodes);
    }
    // Apply the reader's size limit, which also keeps sizes within GLB's 32-bit fields.
    RT_CHECK(checkLimit(limits::fileBytes, output.buffer.getByteCount(), location));
    declareExtensions(output);
    FilePlan plan;
    plan.push_back(serializeDocument(output, extension != ".gltf"));
    return plan;
}

}  // namespace rigtailor::gltf
