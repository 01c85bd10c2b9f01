#pragma once

#include "core/base/Limits.h"
#include "core/base/ReadContext.h"
#include "core/formats/gltf/document/Structure.h"
#include "core/formats/gltf/document/Uris.h"
#include "core/model/FormatData.h"

#include <memory>

namespace rigtailor::gltf {

/// Bounds memory use: an object takes hundreds of bytes in memory, and only two bytes of JSON.
inline constexpr Limit gltfObjectLimit{"glTF nodes, or other objects of one kind", 100'000};

struct BufferView {
    SharedBytes bytes;      ///< Decompressed.
    size_t byteStride = 0;  ///< 0 if the elements are tightly packed.
};

/// A parsed and decompressed file whose indices are in range (see `checkSchema`).
struct Document {
    SourceLocation location;
    bool isBinary = false;
    std::shared_ptr<json> root;  ///< Without accessors and buffers, and without the extensions that cannot be copied.
    Structure gltf;
    std::vector<BufferView> views;
    UriStore uris;
    size_t totalBytes = 0;  ///< Size of the file plus its buffers, before decompression.
    FeatureCounts unreadFeatures;
};

Result<Document> loadDocument(const fs::path& path, ReadContext& context);

}  // namespace rigtailor::gltf
