#include "tests/bench/loading/HeapPeak.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

/// The header stored before each allocated block.
struct alignas(std::max_align_t) BlockHeader {
    size_t bytes;
};

size_t allocatedBytes = 0;
size_t peakBytes = 0;

}  // namespace

// Neither operator is inlined, or g++ would warn about `free` on a pointer from `new`.
[[gnu::noinline]] void* operator new(size_t bytes) {
    auto* header = static_cast<BlockHeader*>(std::malloc(sizeof(BlockHeader) + bytes));
    if (header == nullptr) {
        throw std::bad_alloc();
    }
    header->bytes = bytes;
    allocatedBytes += bytes;
    peakBytes = std::max(peakBytes, allocatedBytes);
    return header + 1;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
    if (block != nullptr) {
        BlockHeader* header = static_cast<BlockHeader*>(block) - 1;
        allocatedBytes -= header->bytes;
        std::free(header);
    }
}

void operator delete(void* block, size_t /*bytes*/) noexcept {
    operator delete(block);
}

size_t rigtailor::bench::measurePeakHeapBytes(const std::function<void()>& work) {
    const size_t before = peakBytes = allocatedBytes;
    work();
    return peakBytes - before;
}
