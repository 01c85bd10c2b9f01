#pragma once

#include "core/formats/gltf/document/Document.h"

namespace rigtailor::gltf {

/// Decodes the compressed data of one document, within a total size that is proportional to the file's.
class Decompressor {
public:
    explicit Decompressor(Document& document);

    /// Decodes the buffer view `viewIndex`, whose EXT_meshopt_compression or KHR_meshopt_compression object is
    /// `extension`, from one of `buffers`.
    Result<SharedBytes> decodeMeshoptView(size_t viewIndex, const json& extension,
                                          std::span<const SharedBytes> buffers);

    /// Points each primitive that has KHR_draco_mesh_compression at new, uncompressed accessors.
    Status decodeDracoPrimitives();

private:
    Status decodeDracoPrimitive(const json& extension, const std::string& meshName, Primitive& primitive);
    Status consumeBytes(std::uint64_t byteCount);
    int addAccessor(Accessor accessor, std::string bytes);

    Document& m_document;
    Limit m_byteLimit;
    std::uint64_t m_byteCount = 0;
};

}  // namespace rigtailor::gltf
