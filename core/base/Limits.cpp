#include "core/base/Limits.h"

namespace rigtailor::inline base {

Status checkLimit(const Limit& limit, std::uint64_t count, const SourceLocation& location) {
    if (count <= limit.maximum) {
        return {};
    }
    return makeError("input.limit", location,
                     "The limit is {} {}, and this needs at least {}. The file is probably malformed; if not, split it "
                     "or simplify it.",
                     limit.maximum, limit.name, count);
}

}  // namespace rigtailor::inline base
