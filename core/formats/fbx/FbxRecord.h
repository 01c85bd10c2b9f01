#pragma once

#include "core/base/Diagnostic.h"

#include <cmath>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <ranges>
#include <span>

namespace rigtailor::fbx {

/// An array as the file stores it. `decodeFbxArray` decodes it on demand, so unused arrays cost nothing.
struct FbxArray {
    /// `FloatBitsText` is text in which an integer stands for the float with the same bits.
    enum class Encoding : std::uint8_t { Raw, Deflate, Text, FloatBitsText };

    std::string_view stored;
    std::uint32_t count = 0;
    Encoding encoding = Encoding::Text;
    char elementType = 'd';  ///< The type code of a binary array: 'b', 'i', 'l', 'f' or 'd'.
    bool isBigEndian = false;

    bool isText() const { return encoding == Encoding::Text || encoding == Encoding::FloatBitsText; }
};

/// A tagged union of 16 bytes, which is half the size of the equivalent std::variant. A file has millions of values.
struct FbxValue {
    enum class Type : std::uint8_t { Integer, Real, String, Array };

    explicit FbxValue(std::int64_t value) : type(Type::Integer), integer(value) {}
    explicit FbxValue(double value) : type(Type::Real), real(value) {}
    explicit FbxValue(std::string_view value) : type(Type::String), textSize(value.size()), text(value.data()) {}
    explicit FbxValue(const FbxArray* value) : type(Type::Array), array(value) {}

    Type type;
    std::uint32_t textSize = 0;
    union {
        std::int64_t integer;
        double real;
        const char* text;
        const FbxArray* array;
    };
};

/// A node of the tree that both binary and ASCII FBX encode. It is a view into an `FbxTree`.
struct FbxRecord {
    std::string_view name;
    std::span<const FbxValue> values;
    std::span<const FbxRecord> children;

    /// Returns the first child named `childName`, or an empty record.
    const FbxRecord& operator[](std::string_view childName) const;

    auto findChildren(std::string_view childName) const {
        return children | std::views::filter([childName](const FbxRecord& child) { return child.name == childName; });
    }

    bool exists() const { return !name.empty(); }

    /// Each returns `std::nullopt`, an empty view or null if the value is missing or has another type.
    std::optional<double> getNumber(size_t index = 0) const;
    std::optional<std::int64_t> getInteger(size_t index = 0) const;
    std::string_view getString(size_t index = 0) const;
    const FbxArray* getArray() const;

    /// Returns a value that is a letter in ASCII files and its code in binary files; 0 if it is missing.
    char getCharacter(size_t index = 0) const;

    /// Returns the length of the record's array. FBX 6 has no array type, and stores the elements as values.
    size_t getArraySize() const { return getArray() != nullptr ? getArray()->count : values.size(); }
};

/// Owns the records of a file. Names, strings and arrays refer to the file's content, which must outlive the tree.
class FbxTree {
public:
    FbxRecord root;  ///< Its children are the top-level records.

    /// Returns a copy of `items` that lives as long as the tree.
    template <class T>
    std::span<const T> storeItems(std::span<const T> items) {
        if (items.empty()) {
            return {};
        }
        T* const copy = static_cast<T*>(m_arena->allocate(items.size_bytes(), alignof(T)));
        std::uninitialized_copy(items.begin(), items.end(), copy);
        return {copy, items.size()};
    }

    FbxValue storeArray(const FbxArray& array) { return FbxValue(storeItems<FbxArray>({&array, 1}).data()); }
    FbxValue storeString(std::string_view text) { return FbxValue(std::string_view(storeItems<char>(text))); }

private:
    std::unique_ptr<std::pmr::monotonic_buffer_resource> m_arena =
        std::make_unique<std::pmr::monotonic_buffer_resource>();
};

/// Whether `value` is in [0, `count`).
inline bool isIndexBelow(double value, size_t count) {
    return value >= 0 && value < static_cast<double>(count);
}

/// Whether all `numbers` have a magnitude below 1e12, so that their products stay finite as floats.
bool areNumbersInRange(const std::ranges::range auto& numbers) {
    bool areInRange = true;
    for (const auto number : numbers) {
        areInRange &= std::abs(number) < 1e12F;
    }
    return areInRange;
}

/// Returns the location of the byte at `offset` in `text`, the content of `file`.
SourceLocation locateTextOffset(const fs::path& file, std::string_view text, size_t offset);

Diagnostic makeMalformedFbxError(SourceLocation location, std::string_view cause);
Diagnostic makeTruncatedFbxError(SourceLocation location);

}  // namespace rigtailor::fbx
