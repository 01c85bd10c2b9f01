#include "core/formats/common/VertexLines.h"

#include "core/base/Limits.h"
#include "core/formats/common/TextCursor.h"

namespace rigtailor::formats {

Status checkVertexLines(std::string_view text, bool (*isVertex)(std::string_view), const SourceLocation& location) {
    constexpr size_t minBytesPerLine = 2;
    if (text.size() <= minBytesPerLine * limits::vertices.maximum) {
        return {};
    }
    std::uint64_t count = 0;
    for (TextCursor lines(text); !lines.isAtEnd();) {
        count += isVertex(lines.readRestOfLine()) ? 1 : 0;
    }
    return checkLimit(limits::vertices, count, location);
}

}  // namespace rigtailor::formats
