#include "core/formats/gltf/document/Accessors.h"

#include "core/base/Limits.h"
#include "core/formats/gltf/document/GltfErrors.h"

#include <cstring>

namespace rigtailor::gltf {
namespace {

constexpr std::uint64_t baseBudget = 32'000'000;
constexpr std::uint64_t budgetPerByte = 128;  // Sized for sparse morphs, the worst case.
constexpr std::uint64_t maxBudget = 2'000'000'000;

/// A strided range of elements in a buffer view.
struct ElementRange {
    std::string_view view;
    size_t offset = 0;
    size_t stride = 0;  ///< 0 if the elements are tightly packed.
    size_t count = 0;
    int components = 1;
    ComponentType componentType = ComponentType::Invalid;
    bool isNormalized = false;

    size_t getElementBytes() const { return size_t(components) * getComponentBytes(componentType); }
    size_t getByteStride() const { return stride != 0 ? stride : getElementBytes(); }
    bool isInsideView() const {
        return count == 0 || (getByteStride() >= getElementBytes() &&
                              offset + (count - 1) * getByteStride() + getElementBytes() <= view.size());
    }
};

bool isUnsignedComponent(ComponentType type) {
    using enum ComponentType;
    return type == UnsignedByte || type == UnsignedShort || type == UnsignedInt;
}

bool isKnownComponent(ComponentType type) {
    return type != ComponentType::Invalid;
}

template <class Stored, class Number>
std::vector<Number> convertElements(const ElementRange& range) {
    std::vector<Number> numbers(range.count * range.components);
    const size_t step = range.getByteStride();
    Number* next = numbers.data();
    for (size_t element = 0; element < range.count; ++element) {
        const char* bytes = range.view.data() + range.offset + element * step;
        for (int component = 0; component < range.components; ++component) {
            Stored stored{};
            std::memcpy(&stored, bytes + component * sizeof stored, sizeof stored);
            *next++ = static_cast<Number>(+stored);
        }
    }
    if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
        if (range.isNormalized) {
            for (Number& number : numbers) {
                number = std::max(number / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
            }
        }
    }
    return numbers;
}

template <class Number>
std::vector<Number> decodeElements(const ElementRange& range) {
    switch (range.componentType) {
    case ComponentType::Byte:
        return convertElements<std::int8_t, Number>(range);
    case ComponentType::UnsignedByte:
        return convertElements<std::uint8_t, Number>(range);
    case ComponentType::Short:
        return convertElements<std::int16_t, Number>(range);
    case ComponentType::UnsignedShort:
        return convertElements<std::uint16_t, Number>(range);
    case ComponentType::UnsignedInt:
        return convertElements<std::uint32_t, Number>(range);
    default:
        return convertElements<float, Number>(range);
    }
}

/// Returns false if the accessor's sparse indices or values are out of bounds.
template <class Number>
bool applySparseValues(const Document& document, const Accessor& accessor, int components,
                       std::vector<Number>& numbers) {
    const SparseStorage& sparse = *accessor.sparse;
    const ElementRange sparseIndices{.view = document.views[sparse.indices.bufferView].bytes,
                                     .offset = sparse.indices.byteOffset,
                                     .count = sparse.count,
                                     .componentType = sparse.indexType};
    const ElementRange values{.view = document.views[sparse.values.bufferView].bytes,
                              .offset = sparse.values.byteOffset,
                              .count = sparseIndices.count,
                              .components = components,
                              .componentType = accessor.componentType,
                              .isNormalized = accessor.isNormalized};
    if (sparseIndices.count > accessor.count || !isUnsignedComponent(sparseIndices.componentType) ||
        !sparseIndices.isInsideView() || !values.isInsideView()) {
        return false;
    }
    const std::vector<Number> replacements = decodeElements<Number>(values);
    const Number* next = replacements.data();
    for (const size_t element : decodeElements<std::uint32_t>(sparseIndices)) {
        if (element >= accessor.count) {
            return false;
        }
        std::copy_n(next, components, &numbers[element * components]);
        next += components;
    }
    return true;
}

}  // namespace

AccessorReader::AccessorReader(const Document& document)
    : m_document(document), m_budget(std::min(baseBudget + budgetPerByte * document.totalBytes, maxBudget)) {}

size_t AccessorReader::getElementCount(int accessor) const {
    return m_document.gltf.accessors[accessor].count;
}

int AccessorReader::getComponentCount(int accessor) const {
    return m_document.gltf.accessors[accessor].components;
}

Result<std::vector<float>> AccessorReader::readFloats(int accessor, int components) {
    return decodeAccessor<float>(accessor, components);
}

Result<std::vector<std::uint32_t>> AccessorReader::readIndices(int accessor) {
    return decodeAccessor<std::uint32_t>(accessor, 1);
}

Status AccessorReader::consumeByteBudget(std::uint64_t valueCount) {
    m_budgetUsed += valueCount;
    return checkLimit({"decoded values for a file of this size", m_budget}, m_budgetUsed, m_document.location);
}

template <class Number>
Result<std::vector<Number>> AccessorReader::decodeAccessor(int accessor, int components) {
    const Accessor& source = m_document.gltf.accessors[accessor];
    const auto makeAccessorError = [&](std::string_view cause) {
        return makeParseError(m_document.location, "Accessor {} {}", accessor, cause);
    };
    if (getComponentCount(accessor) != components || components == 0 ||
        !(std::is_integral_v<Number> ? isUnsignedComponent : isKnownComponent)(source.componentType)) {
        return makeAccessorError("has the wrong type for its use");
    }
    const bool hasView = source.storage.bufferView >= 0;
    const ElementRange range{.view = hasView ? m_document.views[source.storage.bufferView].bytes.view() : "",
                             .offset = source.storage.byteOffset,
                             .stride = hasView ? m_document.views[source.storage.bufferView].byteStride : 0,
                             .count = source.count,
                             .components = components,
                             .componentType = source.componentType,
                             .isNormalized = source.isNormalized};
    if (hasView && !range.isInsideView()) {
        return makeAccessorError("exceeds its buffer view");
    }
    RT_CHECK(consumeByteBudget(source.count * components));
    auto numbers = hasView ? decodeElements<Number>(range) : std::vector<Number>(source.count * components);
    if (source.sparse && !applySparseValues(m_document, source, components, numbers)) {
        return makeAccessorError("has sparse values that are out of bounds");
    }
    return numbers;
}

}  // namespace rigtailor::gltf
