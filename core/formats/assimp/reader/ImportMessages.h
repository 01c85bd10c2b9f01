#pragma once

#include "core/model/Model.h"

namespace rigtailor::assimp {

/// The worker's standard input. The worker opens no file.
struct ImportRequest {
    std::string extension;                        ///< Of the model file, such as ".dae".
    std::map<std::string, std::string> contents;  ///< The model file and its companion files, by extension.
};

/// A material whose textures are file references, because only the caller may resolve them.
struct ImportedMaterial {
    std::string name;
    Vector3f diffuseColor = Vector3f::Constant(0.6F);
    Vector3f emissiveColor = Vector3f::Zero();
    float opacity = 1;
    bool isDoubleSided = false;
    bool hasOpacityTexture = false;
    std::string diffuseTexture;
    std::string normalTexture;
    std::string emissiveTexture;
};

/// The worker's standard output.
struct ImportReply {
    std::string errorCode;  ///< Empty on success.
    std::string errorMessage;
    int errorLine = 0;
    Model model;  ///< Only the members that the worker sets are serialized.
    std::vector<ImportedMaterial> materials;
    std::map<std::string, std::string> embeddedImages;  ///< By file reference.
};

/// The encoding is native, so both programs must come from one build. Deserialization returns `std::nullopt` unless
/// `bytes` is exactly one message; it does not validate the model.
std::string serializeRequest(ImportRequest& request);
std::string serializeReply(ImportReply& reply);
std::optional<ImportRequest> deserializeRequest(std::string_view bytes);
std::optional<ImportReply> deserializeReply(std::string_view bytes);

}  // namespace rigtailor::assimp
