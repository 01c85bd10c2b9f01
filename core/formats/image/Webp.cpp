#include "core/formats/image/Webp.h"

#include "core/formats/image/ImageErrors.h"

#include <webp/decode.h>

namespace rigtailor::image {

bool isWebp(std::string_view bytes) {
    return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8).starts_with("WEBP");
}

Result<Image> decodeWebp(std::string_view bytes) {
    const auto* const data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    WebPDecoderConfig config{};
    if (WebPInitDecoderConfig(&config) == 0 || WebPGetFeatures(data, bytes.size(), &config.input) != VP8_STATUS_OK) {
        return makeMalformedImageError("its WebP header is invalid");
    }
    if (config.input.has_animation != 0) {
        return makeError("image.unsupported", {}, "The WebP image is animated. Save one frame as a still image.");
    }
    Image image{config.input.width, config.input.height};
    // A lossless image of one color takes about 40 bytes at any size, so only the side limit applies.
    RT_CHECK(checkLimit(limits::imageSide, std::max(image.width, image.height), {}));
    image.rgba.resize(size_t{4} * image.width * image.height);
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {image.rgba.data(), 4 * image.width, image.rgba.size()};
    switch (WebPDecode(data, bytes.size(), &config)) {
    case VP8_STATUS_OK:
        return image;
    case VP8_STATUS_OUT_OF_MEMORY:
        return makeImageOutOfMemoryError(image.width, image.height);
    case VP8_STATUS_NOT_ENOUGH_DATA:
        return makeMalformedImageError("it is truncated");
    default:
        return makeMalformedImageError("its pixels cannot be decoded");
    }
}

}  // namespace rigtailor::image
