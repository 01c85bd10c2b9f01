#pragma once

#include "core/formats/studio/DmxSkeleton.h"

namespace rigtailor::studio {

/// One vertex attribute: a value array and a value index per face corner.
template <int width>
class DmxField {
public:
    using Value = Eigen::Matrix<double, width, 1>;

    DmxField(const DmxElement& data, const std::string& legacyName, const std::string& currentName)
        : m_values(data.findAttribute({legacyName, currentName}).numbers),
          m_indices(data.findAttribute({legacyName + "Indices", currentName + "Indices"}).numbers) {}

    size_t cornerCount() const { return m_indices.size(); }

    std::span<const double> values() const { return m_values; }
    std::span<const double> indices() const { return m_indices; }

    std::optional<size_t> getIndex(size_t corner) const {
        return corner < m_indices.size() ? toDmxIndex(m_indices[corner], m_values.size() / width) : std::nullopt;
    }

    /// Returns zero if the mesh has no such field, or `std::nullopt` if the index of `corner` is out of range.
    std::optional<Value> getValue(size_t corner) const {
        if (m_indices.empty()) {
            return Value::Zero();
        }
        const std::optional<size_t> index = getIndex(corner);
        return index ? std::optional(Value(&m_values[*index * width])) : std::nullopt;
    }

private:
    std::span<const double> m_values;
    std::span<const double> m_indices;
};

}  // namespace rigtailor::studio
