#include "core/formats/common/LargeBuffers.h"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace rigtailor::formats {

void prefaultBuffer(void* buffer, size_t byteCount) {
    constexpr size_t minByteCount = 256 << 10;
    constexpr size_t hugePageSize = 2 << 20;
    static const auto pageSize = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    if (byteCount < minByteCount || std::align(pageSize, pageSize, buffer, byteCount) == nullptr) {
        return;
    }
    byteCount -= byteCount % pageSize;
    // Both calls are hints: if one fails, the pages are mapped on first access.
    if (byteCount >= hugePageSize) {
        madvise(buffer, byteCount, MADV_HUGEPAGE);
    }
    madvise(buffer, byteCount, MADV_POPULATE_WRITE);
}

}  // namespace rigtailor::formats
