#include "core/formats/assimp/reader/AssimpReader.h"

#include "core/base/Paths.h"
#include "core/formats/assimp/reader/ImportMessages.h"
#include "core/formats/assimp/reader/WorkerProcess.h"
#include "core/formats/common/TextureSearch.h"

namespace rigtailor::assimp {
namespace {

/// Returns the extension that selects Assimp's importer for `header`, or an empty string.
std::string_view findOtherExtension(std::string_view header) {
    if (header.starts_with("MD5Version")) {
        return header.contains("numFrames") ? ".md5anim" : ".md5mesh";
    }
    for (const auto& [signature, extension] : {std::pair("xof 03", ".x"), {"BB3D", ".b3d"}}) {
        if (header.starts_with(signature)) {
            return extension;
        }
    }
    return {};
}

Result<ImportRequest> createImportRequest(const fs::path& path, FileSource& files) {
    ImportRequest request;
    RT_TRY(std::string bytes, files.read(path));
    const std::string_view header = std::string_view(bytes).substr(0, 4096);
    request.extension = findOtherExtension(header);
    if (request.extension.empty() && (hasColladaHeader(header) || getLowerExtension(path) == ".dae")) {
        request.extension = ".dae";
    } else if (request.extension.empty()) {
        return makeError("assimp.malformed", {path},
                         "The file does not start with the signature of a {} file. Export it again.",
                         getLowerExtension(path));
    }
    request.contents[request.extension] = std::move(bytes);
    if (request.extension == ".md5mesh") {
        if (const std::optional<fs::path> clipFile = files.findFile(fs::path(path).replace_extension(".md5anim"))) {
            RT_CHECK(FileScope(path, files).checkFile(*clipFile));
            RT_TRY(request.contents[".md5anim"], files.read(*clipFile));
        }
    }
    return request;
}

void addImportedMaterials(Model& model, const ImportReply& reply, const fs::path& path, ReadContext& context) {
    formats::TextureSearch search(path, {reply.embeddedImages.begin(), reply.embeddedImages.end()}, context);
    const auto loadTexture = [&](const std::string& reference) {
        return TextureSlot{search.convertMaterial({.textureReference = reference}).texture};
    };
    for (const ImportedMaterial& source : reply.materials) {
        Material material = search.convertMaterial({.name = source.name,
                                                    .diffuseColor = source.diffuseColor,
                                                    .opacity = source.opacity,
                                                    .textureReference = source.diffuseTexture});
        if (material.alphaMode == AlphaMode::Opaque && material.texture >= 0 && source.hasOpacityTexture) {
            material.alphaMode = AlphaMode::Mask;
        }
        material.isDoubleSided = source.isDoubleSided;
        material.normalTexture = loadTexture(source.normalTexture);
        material.emissiveTexture = loadTexture(source.emissiveTexture);
        material.emissiveColor = material.emissiveTexture.texture >= 0 ? Vector3f::Ones() : source.emissiveColor;
        model.materials.push_back(std::move(material));
    }
    model.textures = std::move(search).finish();
}

}  // namespace

bool hasColladaHeader(std::string_view header) {
    return header.starts_with('<') && header.contains("<COLLADA");
}

bool hasOtherHeader(std::string_view header) {
    return !findOtherExtension(header).empty();
}

Result<Model> readWithAssimp(const fs::path& path, ReadContext& context) {
    RT_CHECK(context.job.reportProgress(0, "Reading the file"));
    RT_TRY(ImportRequest request, createImportRequest(path, context.files));
    RT_TRY(const std::string output, runWorker(serializeRequest(request), context.job.stop));
    RT_CHECK(context.job.reportProgress(0.8, "Loading textures"));
    std::optional<ImportReply> reply = deserializeReply(output);
    if (!reply) {
        return makeError("assimp.malformed", {path},
                         "The importer crashed or exceeded its time or memory limit, so the file is probably "
                         "malformed. Export it again, preferably as GLB or FBX.");
    }
    if (!reply->errorCode.empty()) {
        return makeError(reply->errorCode, {path, reply->errorLine}, reply->errorMessage);
    }
    Model model = std::move(reply->model);
    model.format = request.extension == ".dae" ? FileFormat::Collada : FileFormat::Other;
    for (Clip& clip : model.clips) {
        clip.name = clip.name.empty() ? formatPath(path.stem()) : clip.name;
    }
    if (model.format == FileFormat::Other) {
        context.diagnostics.push_back(makeInfo(
            "assimp.no-unit", {path}, "A {} file declares no unit, so 1 unit is read as 1 meter.", request.extension));
    }
    addImportedMaterials(model, *reply, path, context);
    return model;
}

}  // namespace rigtailor::assimp
