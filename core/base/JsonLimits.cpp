#include "core/base/JsonLimits.h"

#include <algorithm>

namespace rigtailor::inline base {

Status checkJsonLimits(std::string_view text, const Limit& values, const Limit& keysPerObject,
                       const SourceLocation& location) {
    std::vector<size_t> keyCounts;  // One per open array or object.
    size_t maxKeyCount = 0;
    size_t valueCount = 0;
    bool isInString = false;
    for (size_t offset = 0; offset < text.size() && keyCounts.size() <= limits::jsonNesting.maximum; ++offset) {
        const char character = text[offset];
        if (character == '"') {
            isInString = !isInString;
        } else if (isInString) {
            offset += character == '\\' ? 1 : 0;
        } else if (character == '[' || character == '{') {
            keyCounts.push_back(0);
            ++valueCount;
        } else if (character == ',') {
            ++valueCount;
        } else if (character == ':' && !keyCounts.empty()) {
            maxKeyCount = std::max(maxKeyCount, ++keyCounts.back());
        } else if ((character == ']' || character == '}') && !keyCounts.empty()) {
            keyCounts.pop_back();
        }
    }
    RT_CHECK(checkLimit(limits::jsonNesting, keyCounts.size(), location));
    RT_CHECK(checkLimit(keysPerObject, maxKeyCount, location));
    return checkLimit(values, valueCount, location);
}

}  // namespace rigtailor::inline base
