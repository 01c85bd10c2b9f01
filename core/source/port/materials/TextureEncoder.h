#pragma once

#include "core/source/port/materials/PortMaterials.h"
#include "core/source/port/materials/TextureRecipe.h"

namespace rigtailor::source {

struct TextureRequest {
    TextureRecipe recipe;
    fs::path path;  ///< The output file, which is reused if it was encoded from `recipe`.
};

struct EncodedTexture {
    SharedBytes vtf;  ///< Empty for black emission.
    bool hasAlpha = false;
    std::vector<std::string> decodeErrors;
    std::string stamp;  ///< A hash of `vtf` and its recipe; empty if the file must not be reused.
};

/// Returns one result per request, with sides of at most `maxSide` pixels. Uses all cores, and reports each texture to
/// `job`. An existing file is reused if `earlierStamps` contains its stamp. Fails if memory is insufficient, or on
/// cancellation.
Result<std::vector<EncodedTexture>> encodeTextures(std::span<const TextureRequest> requests, int maxSide,
                                                   TextureEncoding encoding, std::string_view earlierStamps,
                                                   const JobControl& job);

}  // namespace rigtailor::source
