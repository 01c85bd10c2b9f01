#pragma once

#include "core/formats/gltf/document/Document.h"

#include <cstdint>

namespace rigtailor::gltf {

/// Decodes a document's accessors with bounds checks. A small file can reference the same data repeatedly, or declare
/// zero-filled data without storage, so all allocations are charged to a budget that is proportional to the file size.
class AccessorReader {
public:
    explicit AccessorReader(const Document& document);

    size_t getElementCount(int accessor) const;
    int getComponentCount(int accessor) const;

    /// Fails unless the accessor has `components` values per element. Normalized integers are converted to floats.
    Result<std::vector<float>> readFloats(int accessor, int components);
    Result<std::vector<std::uint32_t>> readIndices(int accessor);

    /// Call before allocating `valueCount` four-byte values. Fails if the budget is exceeded.
    Status consumeByteBudget(std::uint64_t valueCount);

private:
    template <class Number>
    Result<std::vector<Number>> decodeAccessor(int accessor, int components);

    const Document& m_document;
    std::uint64_t m_budget;
    std::uint64_t m_budgetUsed = 0;
};

/// Converts the flat array `numbers` to vectors of `Size` components.
template <int Size>
std::vector<Eigen::Matrix<float, Size, 1>> toVectors(std::span<const float> numbers) {
    std::vector<Eigen::Matrix<float, Size, 1>> vectors;
    vectors.reserve(numbers.size() / Size);
    for (size_t first = 0; first + Size <= numbers.size(); first += Size) {
        vectors.emplace_back(&numbers[first]);
    }
    return vectors;
}

}  // namespace rigtailor::gltf
