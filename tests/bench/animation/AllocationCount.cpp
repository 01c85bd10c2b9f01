#include "tests/bench/animation/AllocationCount.h"

#include <cstdlib>
#include <new>

namespace {
size_t allocations = 0;
}

size_t rigtailor::bench::getAllocationCount() {
    return allocations;
}

void* operator new(size_t size) {
    ++allocations;
    if (void* memory = std::malloc(size > 0 ? size : 1)) {
        return memory;
    }
    throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, size_t /*size*/) noexcept {
    std::free(memory);
}
