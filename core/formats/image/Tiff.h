#pragma once

#include "core/formats/image/Image.h"

namespace rigtailor::image {

bool isTiff(std::string_view bytes);

/// Decodes the first page of a TIFF file.
Result<Image> decodeTiff(std::string_view bytes);

}  // namespace rigtailor::image
