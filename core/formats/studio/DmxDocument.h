#pragma once

#include "core/base/Result.h"

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

/// A DMX file is a graph of elements with named attributes, independent of its encoding. Its string views point into
/// the file's bytes, which must outlive it.
namespace rigtailor::studio {

inline constexpr double dmxTicksPerSecond = 10'000;

/// A scalar is stored as an array of size 1. Only the vector that matches the attribute's type is filled.
struct DmxAttribute {
    std::string_view name;
    std::vector<double> numbers;  ///< The flattened components of all values. Times are in ticks.
    std::vector<std::string_view> strings;
    std::vector<int> elements;  ///< Indices into the document's elements; -1 for a null reference.
};

struct DmxElement {
    std::string_view type;
    std::string_view name;
    std::vector<DmxAttribute> attributes;

    /// Returns the first of `names` that exists, or an empty attribute.
    const DmxAttribute& findAttribute(std::initializer_list<std::string_view> names) const;

    double getNumber(std::initializer_list<std::string_view> names, double fallback) const;
    std::string_view getString(std::string_view attributeName) const;
};

struct DmxDocument {
    fs::path file;
    std::vector<DmxElement> elements;  ///< The root comes first.

    /// Returns the element that `attributeName` of `owner` references; null if the reference or `owner` is null.
    const DmxElement* findChild(const DmxElement* owner, std::string_view attributeName) const;
    std::vector<const DmxElement*> getChildren(const DmxElement* owner, std::string_view attributeName) const;

    /// Returns a "dmx.damaged" error for `cause`.
    Diagnostic makeParseError(std::string_view cause, int line = 0) const;
};

/// Both parsers fill `document.elements` from the entire file, whose header ends at offset `start`.
Status parseBinaryDmx(std::string_view bytes, size_t start, int version, DmxDocument& document);
/// Unescapes strings in place in `text`.
Status parseTextDmx(std::span<char> text, size_t start, DmxDocument& document);

}  // namespace rigtailor::studio
