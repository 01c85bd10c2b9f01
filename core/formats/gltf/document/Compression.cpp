#include "core/formats/gltf/document/Compression.h"

#include "core/formats/gltf/document/GltfErrors.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

#include <cstring>

namespace rigtailor::gltf {
namespace {

constexpr std::uint64_t baseDecompressedBytes = 64ULL << 20;
constexpr std::uint64_t maxCompressionRatio = 256;

/// The parameters of a meshopt buffer view.
struct MeshoptStream {
    std::string mode;
    std::string filter;
    size_t count = 0;
    size_t stride = 0;

    /// The library asserts these conditions instead of checking them.
    bool isValid() const {
        if (mode != "ATTRIBUTES") {
            return (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4) &&
                   filter == "NONE";
        }
        return stride > 0 && stride % 4 == 0 && stride <= 256 &&
               (filter == "NONE" || filter == "EXPONENTIAL" || (filter == "OCTAHEDRAL" && stride <= 8) ||
                (filter == "QUATERNION" && stride == 8));
    }

    bool decode(std::string_view source, char* target) const {
        using Decoder = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
        const Decoder decodeBuffer = mode == "ATTRIBUTES"  ? Decoder(meshopt_decodeVertexBuffer)
                                     : mode == "TRIANGLES" ? Decoder(meshopt_decodeIndexBuffer)
                                                           : Decoder(meshopt_decodeIndexSequence);
        const auto* bytes = reinterpret_cast<const unsigned char*>(source.data());
        if (decodeBuffer(target, count, stride, bytes, source.size()) != 0) {
            return false;
        }
        if (filter == "OCTAHEDRAL") {
            meshopt_decodeFilterOct(target, count, stride);
        } else if (filter == "QUATERNION") {
            meshopt_decodeFilterQuat(target, count, stride);
        } else if (filter == "EXPONENTIAL") {
            meshopt_decodeFilterExp(target, count, stride);
        }
        return true;
    }
};

/// Returns the sum of the vertex and face counts that `buffer` declares, because the decoder allocates them unchecked.
/// Returns `std::nullopt` unless `buffer` holds a mesh in bitstream version 2.2, which glTF requires.
std::optional<std::uint64_t> peekDracoElementCount(draco::DecoderBuffer buffer) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        header.encoder_type != draco::TRIANGULAR_MESH || header.version_major != 2 || header.version_minor < 2) {
        return std::nullopt;
    }
    draco::GeometryMetadata metadata;
    std::uint8_t traversalType = 0;
    std::array<std::uint32_t, 2> counts{};
    const bool isValid = ((header.flags & METADATA_FLAG_MASK) == 0 ||
                          draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) &&
                         (header.encoder_method != draco::MESH_EDGEBREAKER_ENCODING || buffer.Decode(&traversalType)) &&
                         draco::DecodeVarint(&counts[0], &buffer) && draco::DecodeVarint(&counts[1], &buffer);
    return isValid ? std::optional(std::uint64_t{counts[0]} + counts[1]) : std::nullopt;
}

ComponentType toComponentType(draco::DataType type) {
    static const std::map<draco::DataType, ComponentType> types{
        {draco::DT_INT8, ComponentType::Byte},         {draco::DT_UINT8, ComponentType::UnsignedByte},
        {draco::DT_INT16, ComponentType::Short},       {draco::DT_UINT16, ComponentType::UnsignedShort},
        {draco::DT_INT32, ComponentType::UnsignedInt}, {draco::DT_UINT32, ComponentType::UnsignedInt},
        {draco::DT_FLOAT32, ComponentType::Float}};
    return types.contains(type) ? types.at(type) : ComponentType::Invalid;
}

}  // namespace

Decompressor::Decompressor(Document& document)
    : m_document(document), m_byteLimit{"decompressed bytes for a file of this size",
                                        std::min(baseDecompressedBytes + maxCompressionRatio * document.totalBytes,
                                                 limits::fileBytes.maximum)} {}

Result<SharedBytes> Decompressor::decodeMeshoptView(size_t viewIndex, const json& extension,
                                                    std::span<const SharedBytes> buffers) {
    const auto getSize = [&](const char* key) {
        return static_cast<size_t>(std::max(getInteger(extension, {key}), 0));
    };
    const MeshoptStream stream{getString(extension, {"mode"}), getString(extension, {"filter"}, "NONE"),
                               getSize("count"), getSize("byteStride")};
    const int buffer = getIndex(extension, {"buffer"}, buffers.size());
    if (buffer < 0 || getSize("byteOffset") + getSize("byteLength") > buffers[buffer].size()) {
        return makeParseError(m_document.location, "The meshopt data of buffer view {} exceeds its buffer", viewIndex);
    }
    const std::string_view source = buffers[buffer].view().substr(getSize("byteOffset"), getSize("byteLength"));
    if (stream.filter == "COLOR" || (stream.mode == "ATTRIBUTES" && source.starts_with('\xA1'))) {
        return makeError("gltf.unsupported-extension", m_document.location,
                         "Buffer view {} uses the version 1 codec or the color filter of KHR_meshopt_compression, "
                         "which RigTailor cannot read. Export it with EXT_meshopt_compression or without compression.",
                         viewIndex);
    }
    if (!stream.isValid()) {
        return makeParseError(m_document.location, "Buffer view {} has an invalid meshopt mode, filter or byteStride",
                              viewIndex);
    }
    RT_CHECK(consumeBytes(stream.count * stream.stride));
    std::string bytes(stream.count * stream.stride, '\0');
    if (!stream.decode(source, bytes.data())) {
        return makeParseError(m_document.location, "The meshopt data of buffer view {} cannot be decoded", viewIndex);
    }
    return SharedBytes(std::move(bytes));
}

Status Decompressor::decodeDracoPrimitives() {
    for (const auto& [mesh, definition] :
         std::views::zip(m_document.gltf.meshes, listItems(*m_document.root, {"meshes"}))) {
        for (const auto& [primitive, source] :
             std::views::zip(mesh.primitives, listItems(definition, {"primitives"}))) {
            if (const json& extension = findMember(source, {"extensions", "KHR_draco_mesh_compression"});
                !extension.is_null()) {
                RT_CHECK(decodeDracoPrimitive(extension, mesh.name, primitive));
            }
        }
    }
    return {};
}

Status Decompressor::decodeDracoPrimitive(const json& extension, const std::string& meshName, Primitive& primitive) {
    const auto makeDracoError = [&](std::string_view cause) {
        return makeParseError(m_document.location, "The Draco data of the mesh '{}' {}", meshName, cause);
    };
    const int view = getIndex(extension, {"bufferView"}, m_document.views.size());
    const std::string_view source = view >= 0 ? m_document.views[view].bytes.view() : "";
    draco::DecoderBuffer buffer;
    buffer.Init(source.data(), source.size());
    const std::optional<std::uint64_t> elementCount = peekDracoElementCount(buffer);
    if (!elementCount) {
        return makeDracoError("is not a triangle mesh of bitstream version 2.2");
    }
    RT_CHECK(consumeBytes(source.size() + *elementCount * sizeof(draco::Mesh::Face)));
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) {
        return makeDracoError(std::format("cannot be decoded ({})", decoded.status().error_msg_string()));
    }
    const draco::Mesh& mesh = *decoded.value();
    for (auto& [name, index] : primitive.attributes) {
        const int identifier = getInteger(extension, {"attributes", name.c_str()});
        if (identifier < 0 || index < 0) {
            continue;
        }
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(identifier);
        if (attribute == nullptr || attribute->size() == 0) {
            return makeDracoError(std::format("lacks the attribute {}", name));
        }
        const auto stride = static_cast<size_t>(attribute->byte_stride());
        RT_CHECK(consumeBytes(stride * mesh.num_points()));
        std::string bytes(stride * mesh.num_points(), '\0');
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
            if (attribute->mapped_index(point).value() >= attribute->size()) {
                return makeDracoError(std::format("has a vertex without a value for {}", name));
            }
            attribute->GetMappedValue(point, &bytes[point.value() * stride]);
        }
        index = addAccessor({.count = mesh.num_points(),
                             .componentType = toComponentType(attribute->data_type()),
                             .components = attribute->num_components(),
                             .isNormalized = m_document.gltf.accessors[index].isNormalized},
                            std::move(bytes));
    }
    using Triangle = std::array<std::uint32_t, 3>;
    std::string indices(mesh.num_faces() * sizeof(Triangle), '\0');
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        const auto& [first, second, third] = mesh.face(face);
        const Triangle triangle{first.value(), second.value(), third.value()};
        std::memcpy(&indices[face.value() * sizeof triangle], triangle.data(), sizeof triangle);
    }
    primitive.mode = PrimitiveMode::Triangles;
    primitive.indices = addAccessor(
        {.count = size_t{mesh.num_faces()} * 3, .componentType = ComponentType::UnsignedInt, .components = 1},
        std::move(indices));
    return {};
}

Status Decompressor::consumeBytes(std::uint64_t byteCount) {
    m_byteCount += byteCount;
    return checkLimit(m_byteLimit, m_byteCount, m_document.location);
}

int Decompressor::addAccessor(Accessor accessor, std::string bytes) {
    accessor.storage.bufferView = static_cast<int>(m_document.views.size());
    m_document.views.push_back({std::move(bytes)});
    m_document.gltf.accessors.push_back(accessor);
    return static_cast<int>(m_document.gltf.accessors.size()) - 1;
}

}  // namespace rigtailor::gltf
