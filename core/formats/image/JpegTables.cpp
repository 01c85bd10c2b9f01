#include "core/formats/image/JpegTables.h"

namespace rigtailor::image {

bool hasOverlongJpegTable(std::string_view bytes) {
    const auto readByte = [&](size_t offset) -> size_t {
        return offset < bytes.size() ? static_cast<unsigned char>(bytes[offset]) : 0;
    };
    const auto findNextMarker = [&](size_t from) { return bytes.find_first_not_of('\xFF', bytes.find('\xFF', from)); };
    constexpr size_t imageStart = 0xD8;
    constexpr size_t imageEnd = 0xD9;
    constexpr size_t huffmanTables = 0xC4;
    if (readByte(0) != 0xFF || readByte(findNextMarker(0)) != imageStart) {
        return false;
    }
    for (size_t offset = findNextMarker(0); offset < bytes.size() && readByte(offset) != imageEnd;) {
        const size_t marker = readByte(offset);
        const bool hasLength = marker != 0 && (marker < 0xD0 || marker > imageStart);  // Not stuffing or a restart.
        const size_t end = offset + 1 + (hasLength ? 256 * readByte(offset + 1) + readByte(offset + 2) : 0);
        for (size_t table = offset + 3; marker == huffmanTables && table < end;) {
            size_t codeCount = 0;
            for (size_t bits = 1; bits <= 16; ++bits) {
                codeCount += readByte(table + bits);
            }
            if (codeCount > 256) {
                return true;
            }
            table += 17 + codeCount;
        }
        offset = findNextMarker(end);
    }
    return false;
}

}  // namespace rigtailor::image
