#pragma once

#include <string_view>

namespace rigtailor::image {

/// Whether `bytes` is a JPEG with a Huffman table of more than 256 codes, which overflows a buffer in stb 2.27.
bool hasOverlongJpegTable(std::string_view bytes);

}  // namespace rigtailor::image
