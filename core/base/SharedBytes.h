#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace rigtailor::inline base {

/// An immutable byte range. Copies and slices share one allocation, so they take constant time.
class SharedBytes {
public:
    SharedBytes() = default;
    SharedBytes(std::string bytes)
        : m_storage(std::make_shared<const std::string>(std::move(bytes))), m_view(*m_storage) {}
    SharedBytes(const char* text) : SharedBytes(std::string(text)) {}

    /// Returns `range`, which must lie inside `view()`, without copying it.
    SharedBytes slice(std::string_view range) const {
        SharedBytes result = *this;
        result.m_view = range;
        return result;
    }

    std::string_view view() const { return m_view; }
    operator std::string_view() const { return m_view; }
    size_t size() const { return m_view.size(); }
    bool empty() const { return m_view.empty(); }

    bool operator==(std::string_view other) const { return m_view == other; }

private:
    std::shared_ptr<const std::string> m_storage;
    std::string_view m_view;
};

}  // namespace rigtailor::inline base
