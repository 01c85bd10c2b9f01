#include "core/formats/fbx/FbxArrays.h"

#include "core/formats/common/LargeBuffers.h"

#include <libdeflate.h>

#include <charconv>
#include <limits>

namespace rigtailor::fbx {
namespace {

constexpr double invalidElement = std::numeric_limits<double>::quiet_NaN();

template <class T, class Stored>
T convertElement(Stored value) {
    if constexpr (std::is_integral_v<T> && !std::same_as<T, Stored>) {
        const auto real = static_cast<double>(value);
        return std::abs(real) < 0x1p31 && static_cast<T>(real) == real ? static_cast<T>(real)
                                                                       : std::numeric_limits<T>::min();
    } else {
        return static_cast<T>(value);
    }
}

bool inflateInto(std::string_view stored, void* output, size_t size) {
    static thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) {
        throw std::bad_alloc();
    }
    return libdeflate_zlib_decompress(decompressor.get(), stored.data(), stored.size(), output, size, nullptr) ==
           LIBDEFLATE_SUCCESS;
}

template <class Stored, class T>
bool decodeBinaryElements(const FbxArray& array, std::vector<T>& numbers) {
    const size_t size = numbers.size() * sizeof(Stored);
    const char* bytes = array.stored.data();
    std::unique_ptr<char[]> inflated;
    if (array.encoding == FbxArray::Encoding::Deflate) {
        if (std::same_as<Stored, T> && !array.isBigEndian) {
            return inflateInto(array.stored, numbers.data(), size);
        }
        inflated = std::make_unique_for_overwrite<char[]>(size);
        formats::prefaultBuffer(inflated.get(), size);
        if (!inflateInto(array.stored, inflated.get(), size)) {
            return false;
        }
        bytes = inflated.get();
    }
    const auto convertAll = [&](auto isBigEndian) {
        for (T& number : numbers) {
            number = convertElement<T>(loadNumber<Stored>(bytes, isBigEndian));
            bytes += sizeof(Stored);
        }
    };
    array.isBigEndian ? convertAll(std::true_type()) : convertAll(std::false_type());
    return true;
}

bool isLineTerminator(char character) {
    return character == '\n' || character == '\r';
}

bool isElementSeparator(char character) {
    return character == ',' || character == ';' || static_cast<unsigned char>(character) <= ' ';
}

/// Parses the element at `next`, and advances `next` past it.
template <class T>
T parseTextElement(const char*& next, const char* end, FbxArray::Encoding encoding) {
    const auto parseToken = [&](auto& value) {
        const auto [last, error] = std::from_chars(next, end, value);
        const bool isComplete = error == std::errc{} && (last == end || isElementSeparator(*last));
        next = isComplete ? last : next;
        return isComplete;
    };
    next += *next == '+' ? 1 : 0;
    const bool isFloatBits = encoding == FbxArray::Encoding::FloatBitsText;
    if (std::int64_t integer = 0; (std::is_integral_v<T> || isFloatBits) && parseToken(integer)) {
        return isFloatBits ? convertElement<T>(std::bit_cast<float>(static_cast<std::uint32_t>(integer)))
                           : convertElement<T>(integer);
    }
    if (double real = 0; parseToken(real)) {
        return convertElement<T>(real);
    }
    // Exporters write "-1.#IND" in normals.
    next = std::find_if(next, end, isElementSeparator);
    return convertElement<T>(invalidElement);
}

template <class T>
bool decodeTextElements(const FbxArray& array, std::vector<T>& numbers) {
    const char* next = array.stored.data();
    const char* const end = next + array.stored.size();
    for (size_t count = 0;; ++count) {
        while (next != end && isElementSeparator(*next)) {
            // A semicolon starts a comment.
            next = *next == ';' ? std::find_if(next, end, isLineTerminator) : next + 1;
        }
        if (next == end || count == numbers.size()) {
            return next == end && count == numbers.size();
        }
        numbers[count] = parseTextElement<T>(next, end, array.encoding);
    }
}

template <class T>
bool decodeElements(const FbxArray& array, std::vector<T>& numbers) {
    if (array.isText()) {
        return decodeTextElements(array, numbers);
    }
    if (numbers.empty()) {
        return true;
    }
    switch (array.elementType) {
    case 'i':
        return decodeBinaryElements<std::int32_t>(array, numbers);
    case 'l':
        return decodeBinaryElements<std::int64_t>(array, numbers);
    case 'f':
        return decodeBinaryElements<float>(array, numbers);
    case 'd':
        return decodeBinaryElements<double>(array, numbers);
    default:
        return decodeBinaryElements<std::uint8_t>(array, numbers);
    }
}

}  // namespace

size_t getElementSize(char elementType) {
    switch (elementType) {
    case 'b':
    case 'c':
        return 1;
    case 'i':
    case 'f':
        return 4;
    case 'l':
    case 'd':
        return 8;
    default:
        return 0;
    }
}

template <class T>
std::optional<std::vector<T>> decodeFbxArray(const FbxRecord& record) {
    std::vector<T> numbers = formats::createPrefaultedVector<T>(record.getArraySize());
    if (const FbxArray* array = record.getArray()) {
        return decodeElements(*array, numbers) ? std::optional(std::move(numbers)) : std::nullopt;
    }
    for (size_t index = 0; index < numbers.size(); ++index) {
        numbers[index] = convertElement<T>(record.getNumber(index).value_or(invalidElement));
    }
    return numbers;
}

template std::optional<std::vector<float>> decodeFbxArray(const FbxRecord&);
template std::optional<std::vector<double>> decodeFbxArray(const FbxRecord&);
template std::optional<std::vector<std::int32_t>> decodeFbxArray(const FbxRecord&);

}  // namespace rigtailor::fbx
