#include "core/formats/gltf/document/Document.h"

#include "core/base/JsonLimits.h"
#include "core/base/Text.h"
#include "core/base/TextEncoding.h"
#include "core/formats/gltf/document/Compression.h"
#include "core/formats/gltf/document/Container.h"
#include "core/formats/gltf/document/Extensions.h"
#include "core/formats/gltf/document/GltfErrors.h"
#include "core/formats/gltf/document/Schema.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

/// Higher than the limit for settings files, because each animation track takes about 30 JSON values.
constexpr Limit gltfValueLimit{"JSON values", 20'000'000};

Status checkObjectCounts(const json& root, const SourceLocation& location) {
    for (const auto& [kind, objects] : root.items()) {
        const bool scalesWithClips = kind == "accessors" || kind == "bufferViews";
        RT_CHECK(checkLimit(gltfObjectLimit, objects.is_array() && !scalesWithClips ? objects.size() : 0, location));
    }
    return {};
}

Result<json> parseJsonText(std::string bytes, const Document& document) {
    std::string text = decodeText(std::move(bytes)).text;
    if (!isValidUtf8(text)) {
        text = toValidUtf8(text);
    }
    SourceLocation location = document.location;
    if (!trimWhitespace(text).starts_with('{')) {
        return makeError("gltf.not-gltf", location,
                         "This is neither glTF text nor a binary glTF file. Check that the download or the "
                         "export has finished, and that the file has the right extension.");
    }
    RT_CHECK(checkJsonLimits(text, gltfValueLimit, gltfValueLimit, location));
    try {
        return json::parse(text);
    } catch (const json::parse_error& error) {
        if (!document.isBinary) {
            const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
            location.line = 1 + static_cast<int>(std::ranges::count(before, detectLineEnding(text).back()));
        }
        return error.byte > text.size() ? makeTruncationError(location, "The JSON text is incomplete")
                                        : makeParseError(location, "The JSON text has a syntax error");
    } catch (const json::out_of_range&) {
        return makeParseError(location, "The JSON text has a number that is too large");
    }
}

const json& findMeshoptExtension(const json& owner) {
    const json& extension = findMember(owner, {"extensions", "EXT_meshopt_compression"});
    return extension.is_null() ? findMember(owner, {"extensions", "KHR_meshopt_compression"}) : extension;
}

/// A buffer that only reserves space for decompressed meshopt data is returned empty.
Result<std::vector<SharedBytes>> loadBuffers(const SharedBytes& binChunk, Document& document) {
    std::set<int> placeholders;
    for (const json& view : listItems(*document.root, {"bufferViews"})) {
        if (!findMeshoptExtension(view).is_null()) {
            placeholders.insert(getInteger(view, {"buffer"}));
        }
    }
    std::vector<SharedBytes> loaded;
    for (const json& buffer : listItems(*document.root, {"buffers"})) {
        const bool isBinChunk = loaded.empty() && document.isBinary;
        if (!buffer.contains("uri") && !isBinChunk && placeholders.contains(static_cast<int>(loaded.size()))) {
            loaded.emplace_back();
            continue;
        }
        SharedBytes bytes = binChunk;
        if (buffer.contains("uri")) {
            const Result<SharedBytes> content = document.uris.readBuffer(buffer["uri"].get_ref<const std::string&>());
            if (!content && getBoolean(findMeshoptExtension(buffer), {"fallback"})) {
                loaded.emplace_back();
                continue;
            }
            RT_CHECK(content);
            bytes = *content;
        }
        const auto length = buffer["byteLength"].get<size_t>();
        if (bytes.size() < length) {
            return makeTruncationError(document.location, "Buffer {} should have {} bytes, but has {}", loaded.size(),
                                       length, bytes.size());
        }
        loaded.push_back(bytes.slice(bytes.view().substr(0, length)));
    }
    return loaded;
}

Status loadViews(std::span<const SharedBytes> buffers, Decompressor& decompressor, Document& document) {
    for (const json& view : listItems(*document.root, {"bufferViews"})) {
        const size_t index = document.views.size();
        const auto getSize = [&](const char* key) { return static_cast<size_t>(getInteger(view, {key}, 0)); };
        if (getSize("byteStride") % 4 != 0 || getSize("byteStride") > 252) {
            return makeParseError(document.location,
                                  "The byteStride {} of buffer view {} is not a multiple of 4 below 256",
                                  getSize("byteStride"), index);
        }
        const SharedBytes& buffer = buffers[getInteger(view, {"buffer"})];
        const json& meshopt = findMeshoptExtension(view);
        const Result<SharedBytes> decoded =
            meshopt.is_null() ? SharedBytes() : decompressor.decodeMeshoptView(index, meshopt, buffers);
        const bool usesFallback = !decoded && decoded.error().code == "gltf.unsupported-extension" && !buffer.empty();
        SharedBytes bytes;
        if (!meshopt.is_null() && !usesFallback) {
            RT_CHECK(decoded);
            bytes = *decoded;
        } else if (getSize("byteOffset") + getSize("byteLength") <= buffer.size()) {
            bytes = buffer.slice(buffer.view().substr(getSize("byteOffset"), getSize("byteLength")));
        } else {
            return makeParseError(document.location, "Buffer view {} exceeds its buffer", index);
        }
        document.views.push_back({std::move(bytes), getSize("byteStride")});
    }
    return {};
}

}  // namespace

Result<Document> loadDocument(const fs::path& path, ReadContext& context) {
    RT_TRY(std::string bytes, context.files.read(path));
    Document document{.location = {path}, .isBinary = isGlb(bytes), .uris = UriStore({path}, context.files)};
    document.totalBytes = bytes.size();
    SharedBytes binChunk;
    if (document.isBinary) {
        const SharedBytes file(std::exchange(bytes, {}));
        RT_TRY(const GlbChunks chunks, splitGlb(file, document.location));
        bytes = chunks.json;
        binChunk = file.slice(chunks.binary);
    }
    RT_CHECK(context.job.reportProgress(0.05, "Reading the structure"));
    RT_TRY(json parsed, parseJsonText(std::move(bytes), document));
    document.root = std::make_shared<json>(std::move(parsed));
    json& root = *document.root;
    RT_CHECK(checkObjectCounts(root, document.location));
    RT_CHECK(checkExtensions(root, document.location, context.diagnostics));
    resolveAnimationPointers(root);
    RT_CHECK(checkSchema(root, document.location));
    document.gltf = parseStructure(root);
    RT_TRY(const auto buffers, loadBuffers(binChunk, document));
    document.totalBytes += document.uris.totalBytes();

    RT_CHECK(context.job.reportProgress(0.15, "Reading the buffers"));
    Decompressor decompressor(document);
    RT_CHECK(loadViews(buffers, decompressor, document));
    RT_CHECK(decompressor.decodeDracoPrimitives());
    document.unreadFeatures = removeUncopiedData(root);
    return document;
}

}  // namespace rigtailor::gltf
