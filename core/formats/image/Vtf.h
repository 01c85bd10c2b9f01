#pragma once

#include "core/formats/image/Image.h"

#include <limits>

namespace rigtailor::image {

bool isVtf(std::string_view bytes);

struct VtfInfo {
    int width = 0;
    int height = 0;
    bool hasAlpha = false;      ///< The header has an alpha flag.
    bool isSingleImage = true;  ///< False for an animation, a cube map or a volume.
};

/// Validates the header and the file size, and decodes no pixels.
Result<VtfInfo> readVtfInfo(std::string_view bytes);

/// Decodes the first frame, face and slice of a VTF texture, versions 7.0 to 7.5: the largest mip level whose sides are
/// at most `maxSide`, or the smallest level if there is none.
Result<Image> decodeVtf(std::string_view bytes, int maxSide = std::numeric_limits<int>::max());

/// Returns the VTF `bytes` with an inverted green channel, which converts between the two normal map conventions.
Result<std::string> invertVtfGreen(std::string bytes);

}  // namespace rigtailor::image
