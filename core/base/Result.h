#pragma once

#include "core/base/Diagnostic.h"

#include <expected>
#include <utility>

namespace rigtailor::inline base {

/// A value or an error. A `Diagnostic` converts to the error state, so a function can return one directly.
template <class T>
using Result = std::expected<T, Diagnostic>;

/// Success (`return {};`) or an error.
using Status = Result<void>;

}  // namespace rigtailor::inline base

#define RT_JOIN_EXPANDED(a, b) a##b
#define RT_JOIN(a, b) RT_JOIN_EXPANDED(a, b)

/// Returns the expression's error from the calling function, if it has one.
#define RT_CHECK(...)                                                                                                  \
    do {                                                                                                               \
        if (const auto checkedResult = (__VA_ARGS__); !checkedResult) {                                                \
            return checkedResult.error();                                                                              \
        }                                                                                                              \
    } while (false)

/// As RT_CHECK, and otherwise moves the value into `target`: `RT_TRY(const auto bytes, files.read(path));`
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define RT_TRY(target, ...)                                                                                            \
    auto RT_JOIN(triedResult, __LINE__) = (__VA_ARGS__);                                                               \
    if (!RT_JOIN(triedResult, __LINE__)) {                                                                             \
        return RT_JOIN(triedResult, __LINE__).error();                                                                 \
    }                                                                                                                  \
    target = *std::move(RT_JOIN(triedResult, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
