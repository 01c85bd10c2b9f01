#pragma once

#include <cstring>
#include <string>
#include <string_view>

namespace rigtailor::test {

/// Builds a binary file by appending zeroed records and setting their fields.
struct ByteBuilder {
    std::string bytes;

    /// Appends `count` zero bytes and returns their offset.
    int allocate(int count);

    template <class T>
    void set(int offset, std::initializer_list<T> values) {
        std::memcpy(&bytes.at(offset), values.begin(), sizeof(T) * values.size());
    }

    /// Appends `count` records, stores the count and the offset relative to `owner`, and returns the absolute offset.
    int addTable(int owner, int countField, int offsetField, int count, int recordBytes);
    void addName(int owner, int field, std::string_view text);
};

inline int ByteBuilder::allocate(int count) {
    bytes.append(count, '\0');
    return static_cast<int>(bytes.size()) - count;
}

inline int ByteBuilder::addTable(int owner, int countField, int offsetField, int count, int recordBytes) {
    const int first = allocate(count * recordBytes);
    set(owner + countField, {count});
    set(owner + offsetField, {first - owner});
    return first;
}

inline void ByteBuilder::addName(int owner, int field, std::string_view text) {
    set(owner + field, {allocate(0) - owner});
    bytes.append(text).push_back('\0');
}

}  // namespace rigtailor::test
