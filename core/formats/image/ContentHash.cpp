#include "core/formats/image/ContentHash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace rigtailor::image {

std::uint64_t hashBytes(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace rigtailor::image
