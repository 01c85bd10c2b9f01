#include "core/formats/assimp/reader/ImportMessages.h"

#include <cstring>

namespace rigtailor::assimp {
namespace {

/// The serialized members of each struct.
auto listMembers(ImportRequest& x) {
    return std::tie(x.extension, x.contents);
}
auto listMembers(ImportReply& x) {
    return std::tie(x.errorCode, x.errorMessage, x.errorLine, x.model, x.materials, x.embeddedImages);
}
auto listMembers(ImportedMaterial& x) {
    return std::tie(x.name, x.diffuseColor, x.emissiveColor, x.opacity, x.isDoubleSided, x.hasOpacityTexture,
                    x.diffuseTexture, x.normalTexture, x.emissiveTexture);
}
auto listMembers(Model& x) {
    return std::tie(x.skeleton, x.meshes, x.clips, x.sceneObjects, x.metadata, x.unreadFeatures);
}
auto listMembers(ModelMetadata& x) {
    return std::tie(x.title, x.authors, x.copyright);
}
auto listMembers(Skeleton& x) {
    return std::tie(x.bones, x.bindPose, x.nodePose);
}
auto listMembers(Bone& x) {
    return std::tie(x.name, x.parent, x.isJoint);
}
auto listMembers(Mesh& x) {
    return std::tie(x.name, x.positions, x.normals, x.uvs, x.indices, x.parts, x.skin, x.morphs, x.attributes,
                    x.tangents);
}
auto listMembers(MeshPart& x) {
    return std::tie(x.firstIndex, x.indexCount, x.material);
}
auto listMembers(Skin& x) {
    return std::tie(x.joints, x.influencesPerVertex, x.jointIndices, x.weights, x.isRigid, x.unweightedVertices);
}
auto listMembers(SkinJoint& x) {
    return std::tie(x.bone, x.boneFromMesh);
}
auto listMembers(Morph& x) {
    return std::tie(x.name, x.positionDeltas, x.defaultWeight);
}
auto listMembers(VertexAttribute& x) {
    return std::tie(x.name, x.components, x.values);
}
auto listMembers(Clip& x) {
    return std::tie(x.name, x.duration, x.framesPerSecond, x.bones, x.morphs);
}
auto listMembers(BoneTracks& x) {
    return std::tie(x.bone, x.translation, x.rotation, x.scale);
}
auto listMembers(MorphTrack& x) {
    return std::tie(x.mesh, x.morph, x.weight);
}
auto listMembers(Transform& x) {
    return std::tie(x.rotation, x.translation, x.scale);
}
auto listMembers(SceneObject& x) {
    return std::tie(x.name, x.camera, x.light, x.bone, x.boneFromObject);
}
auto listMembers(CameraLens& x) {
    return std::tie(x.verticalFieldOfView, x.aspectRatio, x.nearDistance, x.farDistance);
}
auto listMembers(LightSource& x) {
    return std::tie(x.type, x.color, x.intensity, x.outerConeAngle);
}
template <class Value>
auto listMembers(Track<Value>& x) {
    return std::tie(x.times, x.values);
}

/// Numbers, enumerations and Eigen's fixed-size types, which are copied as bytes.
template <class T>
concept PlainValue = std::is_arithmetic_v<T> || std::is_enum_v<T> || requires { typename T::Scalar; };

/// Appends values to `output`, or if `isReading`, overwrites them from `input`.
struct MessageArchive {
    bool isReading = false;
    std::string_view input;
    std::string output;
    bool hasFailed = false;

    void transferBytes(void* data, size_t byteCount) {
        hasFailed |= isReading && byteCount > input.size();
        if (!isReading) {
            output.append(static_cast<const char*>(data), byteCount);
        } else if (!hasFailed) {
            input.remove_prefix(input.copy(static_cast<char*>(data), byteCount));
        }
    }

    size_t transferCount(size_t count) {
        transfer(count);
        hasFailed |= isReading && count > input.size();
        return hasFailed ? 0 : count;
    }

    template <class T>
    void transfer(T& value) {
        if constexpr (PlainValue<T>) {
            transferBytes(&value, sizeof(T));
        } else if constexpr (requires { value.resize(0); }) {
            value.resize(transferCount(value.size()));
            std::ranges::for_each(value, [&](auto& element) { this->transfer(element); });
        } else {
            std::apply([&](auto&... members) { (this->transfer(members), ...); }, listMembers(value));
        }
    }

    void transfer(std::string& text) {
        text.resize(transferCount(text.size()));
        transferBytes(text.data(), text.size());
    }

    template <class T>
    void transfer(std::optional<T>& value) {
        bool hasValue = value.has_value();
        transfer(hasValue);
        if (hasValue) {
            transfer(value ? *value : value.emplace(T{}));
        }
    }

    template <class T>
    void transfer(std::map<std::string, T>& entries) {
        auto next = entries.begin();
        for (size_t count = transferCount(entries.size()); count > 0; --count) {
            std::string key = isReading ? "" : (next++)->first;
            transfer(key);
            transfer(entries[key]);
        }
    }
};

std::string serializeMessage(auto& message) {
    MessageArchive archive;
    archive.transfer(message);
    return std::move(archive.output);
}

template <class Message>
std::optional<Message> deserializeMessage(std::string_view bytes) {
    MessageArchive archive{true, bytes};
    Message message;
    archive.transfer(message);
    return archive.hasFailed || !archive.input.empty() ? std::nullopt : std::optional(std::move(message));
}

}  // namespace

std::string serializeRequest(ImportRequest& request) {
    return serializeMessage(request);
}

std::string serializeReply(ImportReply& reply) {
    return serializeMessage(reply);
}

std::optional<ImportRequest> deserializeRequest(std::string_view bytes) {
    return deserializeMessage<ImportRequest>(bytes);
}

std::optional<ImportReply> deserializeReply(std::string_view bytes) {
    return deserializeMessage<ImportReply>(bytes);
}

}  // namespace rigtailor::assimp
