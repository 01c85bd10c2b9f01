#include "core/formats/gltf/document/Container.h"

#include "core/formats/gltf/document/GltfErrors.h"

#include <array>
#include <bit>
#include <cstring>

namespace rigtailor::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "Numbers are copied to and from glTF as they are in memory");

constexpr size_t glbHeaderBytes = 12;
constexpr size_t chunkHeaderBytes = 8;

std::uint32_t readUint32(std::string_view bytes, size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return word;
}

std::string encodeUint32(size_t number) {
    const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(number));
    return {bytes.begin(), bytes.end()};
}

}  // namespace

bool isGlb(std::string_view bytes) {
    return bytes.starts_with("glTF");
}

Result<GlbChunks> splitGlb(std::string_view bytes, const SourceLocation& location) {
    if (bytes.size() < glbHeaderBytes) {
        return makeTruncationError(location, "The header is incomplete");
    }
    if (const std::uint32_t version = readUint32(bytes, 4); version != 2) {
        return makeVersionError(location, std::to_string(version));
    }
    const size_t length = readUint32(bytes, 8);
    if (length > bytes.size()) {
        return makeTruncationError(location, "Expected {} bytes, got {}", length, bytes.size());
    }
    GlbChunks chunks;
    for (size_t offset = glbHeaderBytes; offset + chunkHeaderBytes <= length;) {
        const size_t size = readUint32(bytes, offset);
        const std::string_view type = bytes.substr(offset + 4, 4);
        offset += chunkHeaderBytes;
        if (size > length - offset) {
            return makeParseError(location, "A chunk runs past the end of the file");
        }
        if (type == "JSON" && chunks.json.empty()) {
            chunks.json = bytes.substr(offset, size);
        } else if (type.starts_with("BIN") && chunks.binary.empty()) {
            chunks.binary = bytes.substr(offset, size);
        }
        offset += size;
    }
    if (chunks.json.empty()) {
        return makeParseError(location, "There is no JSON chunk");
    }
    return chunks;
}

std::string createGlbPrefix(std::string jsonText, size_t binaryByteCount) {
    jsonText.append(-jsonText.size() % 4, ' ');
    const std::string binaryHeader = binaryByteCount > 0 ? encodeUint32(binaryByteCount) + "BIN" + '\0' : "";
    const size_t fileBytes =
        glbHeaderBytes + chunkHeaderBytes + jsonText.size() + binaryHeader.size() + binaryByteCount;
    return "glTF" + encodeUint32(2) + encodeUint32(fileBytes) + encodeUint32(jsonText.size()) + "JSON" + jsonText +
           binaryHeader;
}

}  // namespace rigtailor::gltf
