#include "core/formats/fbx/FbxReader.h"

#include "core/base/Text.h"
#include "core/formats/common/FbxFormatData.h"
#include "core/formats/common/TextCursor.h"
#include "core/formats/fbx/FbxAscii.h"
#include "core/formats/fbx/FbxBinary.h"
#include "core/formats/fbx/FbxBones.h"
#include "core/formats/fbx/FbxMeshData.h"
#include "core/formats/fbx/FbxMeshes.h"
#include "core/formats/fbx/FbxUnreadFeatures.h"
#include "core/formats/fbx/UnityMeta.h"
#include "core/model/Mirroring.h"

namespace rigtailor::fbx {
namespace {

ModelMetadata readSceneInfo(const FbxRecord& root) {
    const FbxRecord& headerInfo = root["FBXHeaderExtension"]["SceneInfo"];
    const FbxObject info{headerInfo.exists() ? &headerInfo : &root["Objects"]["SceneInfo"]};
    const FbxRecord& fields = (*info.record)["MetaData"];
    ModelMetadata metadata{.title = std::string(fields["Title"].getString()),
                           .copyright = std::string(info.findProperty(copyrightProperty).getString()),
                           .license = std::string(info.findProperty(licenseProperty).getString()),
                           .comment = std::string(fields["Comment"].getString())};
    for (const std::string& line : {metadata.license, metadata.copyright}) {
        if (metadata.comment == line) {
            metadata.comment.clear();
        } else if (!line.empty() && metadata.comment.ends_with("\n" + line)) {
            metadata.comment.resize(metadata.comment.size() - line.size() - 1);
        }
    }
    if (const std::string_view author = fields["Author"].getString(); !author.empty()) {
        metadata.authors.emplace_back(author);
    }
    for (const std::string_view name : {"Subject", "Keywords", "Revision"}) {
        if (const std::string_view text = fields[name].getString(); !text.empty()) {
            metadata.comment += std::format("{}{}: {}", metadata.comment.empty() ? "" : "\n", name, text);
        }
    }
    return metadata;
}

void convertHandedness(Model& model) {
    mirrorAlongX(model);
    // That function covers neither tangents, format data nor scene objects.
    for (Mesh& mesh : model.meshes) {
        mirrorMeshData(mesh);
        for (Vector4f& tangent : mesh.tangents) {
            tangent.array() *= Eigen::Array4f(-1, 1, 1, -1);
        }
    }
    for (SceneObject& object : model.sceneObjects) {
        object.boneFromObject.translation.x() *= -1;
        object.boneFromObject.rotation.coeffs().array() *= Eigen::Array4f(1, -1, -1, 1);
    }
}

}  // namespace

bool hasFbxHeader(std::string_view content) {
    return isBinaryFbx(content) || trimWhitespace(content).starts_with("; FBX") ||
           formats::findFirstStatement(content).starts_with("FBXHeaderExtension:");
}

Result<Model> readFbx(std::string_view content, const fs::path& path, ReadContext& context) {
    const SourceLocation location{path};
    const auto parse = isBinaryFbx(content) ? parseBinaryFbx : parseAsciiFbx;
    RT_TRY(const FbxTree tree, parse(content, location, context.job.createSubrange(0, 0.3)));
    RT_TRY(const FbxDocument document, linkFbxDocument(tree.root, content, location));
    if (!document.duplicateObjects.empty()) {
        context.diagnostics.push_back(
            makeWarning("fbx.duplicate-id", location,
                        "The file repeats the IDs of earlier objects, so these are ignored: {}. Export it again.",
                        formatList(document.duplicateObjects)));
    }
    RT_TRY(FbxNodes nodes, readFbxNodes(document, context.diagnostics));
    RT_TRY(const UnityMeta unityMeta, readUnityMeta(path, context));
    nodes.scaleUnits(unityMeta.computeScale(nodes.metersPerUnit));
    Model model{.format = FileFormat::Fbx,
                .skeleton = buildFbxSkeleton(nodes, location, context.diagnostics),
                .metadata = readSceneInfo(tree.root),
                .unreadFeatures = countUnreadFeatures(document)};
    RT_TRY(const FbxMorphs morphs, addFbxMeshes(document, nodes, model, context));
    if (std::ranges::any_of(model.meshes,
                            [](const Mesh& mesh) { return !findMeshData(mesh)->geometry->skinningType.empty(); })) {
        context.diagnostics.push_back(makeInfo("fbx.dual-quaternion-skin", location,
                                               "A skin uses dual quaternions, and is read with linear blending, as "
                                               "most engines apply it. Bent or twisted joints lose some volume."));
    }
    RT_CHECK(addFbxClips(document, nodes, morphs, model, context));
    unityMeta.declareRoles(model, context.diagnostics);
    keepOnlyRigBones(nodes, model);
    if (nodes.isLeftHanded) {
        convertHandedness(model);
    }
    if (model.skeleton.bones.empty() && model.meshes.empty()) {
        return makeError("fbx.empty", location,
                         "The file has no bones and no polygon meshes. Select the character, and export it again.");
    }
    return model;
}

}  // namespace rigtailor::fbx
