#include "core/formats/image/Vtf.h"

#include "core/formats/image/VtfPixels.h"

#include <algorithm>

namespace rigtailor::image {
namespace {

/// A little-endian field of the header.
struct VtfField {
    size_t offset;
    size_t size;

    std::uint64_t read(std::string_view bytes) const { return readLittleEndian(bytes.substr(offset, size)); }
};

namespace vtf {
constexpr VtfField majorVersion{4, 4};
constexpr VtfField minorVersion{8, 4};
constexpr VtfField headerBytes{12, 4};
constexpr VtfField width{16, 2};
constexpr VtfField height{18, 2};
constexpr VtfField flags{20, 4};
constexpr VtfField frames{24, 2};
constexpr VtfField firstFrame{26, 2};
constexpr VtfField format{52, 4};
constexpr VtfField levels{56, 1};
constexpr VtfField thumbnailFormat{57, 4};
constexpr VtfField thumbnailWidth{61, 1};
constexpr VtfField thumbnailHeight{62, 1};
constexpr VtfField depth{63, 2};
constexpr VtfField resourceCount{68, 4};
constexpr size_t minFileBytes = 65;
constexpr size_t firstResource = 80;
constexpr std::uint64_t pixelsResourceTag = 0x30;
constexpr std::uint64_t cubeMapFlag = 0x4000;
constexpr std::uint64_t alphaFlags = 0x3000;
}  // namespace vtf

Diagnostic makeMalformedVtfError(std::string_view cause) {
    return makeError("image.damaged", {}, "The VTF texture {}. Export it again.", cause);
}

/// Returns the byte offset of the smallest mip level.
Result<std::uint64_t> findPixelDataOffset(std::string_view bytes) {
    if (vtf::minorVersion.read(bytes) < 3) {
        const auto width = vtf::thumbnailWidth.read(bytes);
        const auto height = vtf::thumbnailHeight.read(bytes);
        const auto format = vtf::thumbnailFormat.read(bytes);
        const bool hasThumbnail = isKnownVtfFormat(format) && width * height > 0;
        return vtf::headerBytes.read(bytes) + (hasThumbnail ? computeVtfImageBytes(format, width, height) : 0);
    }
    for (size_t entry = vtf::firstResource, index = 0;
         entry + 8 <= bytes.size() && index < vtf::resourceCount.read(bytes); entry += 8, ++index) {
        if (VtfField{entry, 3}.read(bytes) == vtf::pixelsResourceTag) {
            return VtfField{entry + 4, 4}.read(bytes);
        }
    }
    return makeMalformedVtfError("has no image data");
}

std::uint64_t countMipLevels(std::string_view bytes) {
    return std::min<std::uint64_t>(vtf::levels.read(bytes), 17);
}

/// Returns the size of the mip levels after `decodedLevel`. Each level includes all frames, faces and slices.
std::uint64_t computeSmallerMipBytes(std::string_view bytes, std::uint64_t decodedLevel) {
    const auto minor = vtf::minorVersion.read(bytes);
    const bool hasSphereMap = minor >= 1 && minor < 5 && vtf::firstFrame.read(bytes) != 0xFFFF;
    const std::uint64_t cubeFaces = hasSphereMap ? 7 : 6;
    const std::uint64_t faces = (vtf::flags.read(bytes) & vtf::cubeMapFlag) != 0 ? cubeFaces : 1;
    const std::uint64_t depth = minor >= 2 ? vtf::depth.read(bytes) : 1;
    std::uint64_t total = 0;
    for (std::uint64_t level = decodedLevel + 1; level < countMipLevels(bytes); ++level) {
        const auto getMipSize = [level](std::uint64_t size) { return std::max<std::uint64_t>(size >> level, 1); };
        total += getMipSize(depth) * computeVtfImageBytes(vtf::format.read(bytes), getMipSize(vtf::width.read(bytes)),
                                                          getMipSize(vtf::height.read(bytes)));
    }
    return total * faces * std::max<std::uint64_t>(vtf::frames.read(bytes), 1);
}

}  // namespace

bool isVtf(std::string_view bytes) {
    return bytes.starts_with(std::string_view("VTF\0", 4));
}

Result<VtfInfo> readVtfInfo(std::string_view bytes) {
    if (bytes.size() < vtf::minFileBytes) {
        return makeMalformedVtfError("ends inside its header");
    }
    if (vtf::majorVersion.read(bytes) != 7 || vtf::minorVersion.read(bytes) > 5) {
        return makeError("image.unsupported", {}, "This is VTF version {}.{}. Save the texture as version 7.0 to 7.5.",
                         vtf::majorVersion.read(bytes), vtf::minorVersion.read(bytes));
    }
    const auto format = vtf::format.read(bytes);
    if (!isKnownVtfFormat(format)) {
        return makeError("image.unsupported", {},
                         "VTF pixel format {} is not supported. Save the texture as DXT1, DXT5 or BGRA8888.", format);
    }
    const auto width = vtf::width.read(bytes);
    const auto height = vtf::height.read(bytes);
    RT_CHECK(checkLimit(limits::imageSide, std::max(width, height), {}));
    if (width * height == 0) {
        return makeMalformedVtfError("has no size");
    }
    RT_TRY(std::uint64_t start, findPixelDataOffset(bytes));
    start += computeSmallerMipBytes(bytes, 0);
    if (start > bytes.size() || computeVtfImageBytes(format, width, height) > bytes.size() - start) {
        return makeMalformedVtfError(std::format("ends before its {} by {} pixels do", width, height));
    }
    const bool isVolume = vtf::minorVersion.read(bytes) >= 2 && vtf::depth.read(bytes) > 1;
    return VtfInfo{static_cast<int>(width), static_cast<int>(height), (vtf::flags.read(bytes) & vtf::alphaFlags) != 0,
                   !isVolume && vtf::frames.read(bytes) <= 1 && (vtf::flags.read(bytes) & vtf::cubeMapFlag) == 0};
}

Result<Image> decodeVtf(std::string_view bytes, int maxSide) {
    RT_TRY(const VtfInfo info, readVtfInfo(bytes));
    unsigned level = 0;
    while (level + 1 < countMipLevels(bytes) && std::max(info.width, info.height) >> level > maxSide) {
        ++level;
    }
    RT_TRY(const std::uint64_t start, findPixelDataOffset(bytes));
    return unpackVtfPixels(vtf::format.read(bytes), std::max(info.width >> level, 1), std::max(info.height >> level, 1),
                           bytes.substr(start + computeSmallerMipBytes(bytes, level)));
}

Result<std::string> invertVtfGreen(std::string bytes) {
    RT_TRY(const VtfInfo info, readVtfInfo(bytes));
    RT_TRY(const std::uint64_t start, findPixelDataOffset(bytes));
    const auto format = vtf::format.read(bytes);
    const auto byteCount = computeSmallerMipBytes(bytes, 0) + computeVtfImageBytes(format, info.width, info.height);
    invertVtfPixelsGreen(format, std::span(bytes).subspan(start, byteCount));
    return bytes;
}

}  // namespace rigtailor::image
