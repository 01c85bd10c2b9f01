#include "core/formats/assimp/worker/SceneImport.h"

#include "core/base/Text.h"
#include "core/formats/assimp/worker/SceneGraph.h"

#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>

namespace rigtailor::assimp {
namespace {

constexpr std::string_view virtualStem = "model";

/// Serves the files of a request as "model.EXTENSION", and no other file.
class RequestFileSystem : public Assimp::IOSystem {
public:
    explicit RequestFileSystem(const ImportRequest& request) : m_request(request) {}

    bool Exists(const char* name) const override { return findContent(name) != nullptr; }
    char getOsSeparator() const override { return '/'; }
    void Close(Assimp::IOStream* stream) override { delete stream; }

    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        const std::string* const content = findContent(name);
        return content == nullptr ? nullptr
                                  : new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(content->data()),
                                                               content->size());
    }

private:
    const std::string* findContent(std::string_view name) const {
        const auto found = name.starts_with(virtualStem)
                               ? m_request.contents.find(std::string(name.substr(virtualStem.size())))
                               : m_request.contents.end();
        return found == m_request.contents.end() ? nullptr : &found->second;
    }

    const ImportRequest& m_request;
};

bool isTextDirectX(std::string_view extension, std::string_view content) {
    return extension == ".x" && content.find("txt ") == 8;
}

/// Assimp reads the X list "1,5" as the number 1.5, so this inserts a space before each comma between two digits,
/// except in quoted strings.
std::string separateListItems(std::string_view text) {
    const auto isDigitAt = [&](size_t index) {
        return index < text.size() && text[index] >= '0' && text[index] <= '9';
    };
    std::string result;
    bool isInString = false;
    for (size_t index = 0; index < text.size(); ++index) {
        const char character = text[index];
        isInString = character != '\n' && isInString != (character == '"');
        if (character == ',' && !isInString && index > 0 && isDigitAt(index - 1) && isDigitAt(index + 1)) {
            result += ' ';
        }
        result += character;
    }
    return result;
}

/// Assimp accepts a text X or MD5 file that ends inside a block.
Status checkBlocksAreClosed(const ImportRequest& request) {
    for (const auto& [extension, content] : request.contents) {
        const bool isText = extension.starts_with(".md5") || isTextDirectX(extension, content);
        if (isText && std::ranges::count(content, '{') > std::ranges::count(content, '}')) {
            return makeMalformedSceneError(std::format("the {} file ends inside a block", extension));
        }
    }
    return {};
}

ImportedMaterial convertSceneMaterial(const aiScene& scene, const aiMaterial& source, ImportReply& reply) {
    ImportedMaterial material{source.GetName().C_Str()};
    const auto readColor = [&](const char* key, unsigned type, unsigned index, Vector3f& target) {
        if (aiColor3D color; source.Get(key, type, index, color) == aiReturn_SUCCESS) {
            const Vector3f value(color.r, color.g, color.b);
            target = value.allFinite() ? Vector3f(value.cwiseMax(0)) : target;
        }
    };
    readColor(AI_MATKEY_COLOR_DIFFUSE, material.diffuseColor);
    readColor(AI_MATKEY_COLOR_EMISSIVE, material.emissiveColor);
    source.Get(AI_MATKEY_OPACITY, material.opacity);
    int isTwoSided = 0;
    source.Get(AI_MATKEY_TWOSIDED, isTwoSided);
    material.isDoubleSided = isTwoSided != 0;
    material.hasOpacityTexture = source.GetTextureCount(aiTextureType_OPACITY) > 0;
    const auto readReference = [&](aiTextureType type) {
        aiString reference;
        source.GetTexture(type, 0, &reference);
        // An embedded texture of height 0 is an encoded image of `mWidth` bytes.
        if (const aiTexture* texture = reference.length > 0 ? scene.GetEmbeddedTexture(reference.C_Str()) : nullptr;
            texture != nullptr && texture->mHeight == 0) {
            reply.embeddedImages.try_emplace(reference.C_Str(), reinterpret_cast<const char*>(texture->pcData),
                                             texture->mWidth);
        }
        return std::string(reference.C_Str());
    };
    material.diffuseTexture = readReference(aiTextureType_DIFFUSE);
    material.normalTexture = readReference(aiTextureType_NORMALS);
    material.emissiveTexture = readReference(aiTextureType_EMISSIVE);
    if (source.GetTextureCount(aiTextureType_SPECULAR) > 0) {
        ++reply.model.unreadFeatures["specular texture"];
    }
    return material;
}

ModelMetadata readSceneMetadata(const aiScene& scene) {
    const auto readText = [&](const char* key) {
        aiString text;
        const bool isFound = scene.mMetaData != nullptr && scene.mMetaData->Get(key, text);
        return std::string(isFound ? trimWhitespace(text.C_Str()) : "");
    };
    ModelMetadata metadata{.title = readText("Title"), .copyright = readText(AI_METADATA_SOURCE_COPYRIGHT)};
    if (std::string author = readText("Author"); !author.empty()) {
        metadata.authors.push_back(std::move(author));
    }
    return metadata;
}

}  // namespace

Result<ImportReply> importScene(ImportRequest request) {
    ColladaAnnotations annotations;
    if (request.extension == ".dae") {
        RT_TRY(annotations, normalizeCollada(request.contents[".dae"]));
    } else if (std::string& content = request.contents[request.extension]; isTextDirectX(request.extension, content)) {
        content = separateListItems(content);
    }
    RT_CHECK(checkBlocksAreClosed(request));
    Assimp::Importer importer;
    importer.SetIOHandler(new RequestFileSystem(request));  // The importer takes ownership.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
    const aiScene* const scene = importer.ReadFile(std::string(virtualStem) + request.extension, 0);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        return makeMalformedSceneError(trimWhitespace(importer.GetErrorString()));
    }
    ImportReply reply{.model = {.metadata = readSceneMetadata(*scene), .unreadFeatures = annotations.unreadFeatures}};
    RT_CHECK(checkLimit(limits::importedObjects, scene->mNumMaterials, {}));
    for (const aiMaterial* material : std::span(scene->mMaterials, scene->mNumMaterials)) {
        reply.materials.push_back(convertSceneMaterial(*scene, *material, reply));
    }
    RT_TRY(const SceneGraph graph, buildSceneGraph(*scene, annotations, reply.model));
    addSceneObjects(reply.model, graph);
    RT_TRY(const MeshesByGeometry meshes, addSceneMeshes(reply.model, graph));
    RT_CHECK(addSceneClips(reply.model, graph, meshes));
    if (reply.model.skeleton.bones.empty() && reply.model.meshes.empty() && reply.model.sceneObjects.empty()) {
        return makeMalformedSceneError("its scene is empty");
    }
    return reply;
}

}  // namespace rigtailor::assimp
