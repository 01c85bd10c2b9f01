#pragma once

#include "core/base/Diagnostic.h"

namespace rigtailor::gltf {

/// Formats an error from `cause`, a sentence without the final period.
template <class... Args>
Diagnostic makeParseError(const SourceLocation& location, std::format_string<Args...> cause, Args&&... args) {
    return makeError("gltf.damaged", location, "{}. The file is malformed: export it again.",
                     std::format(cause, std::forward<Args>(args)...));
}

template <class... Args>
Diagnostic makeTruncationError(const SourceLocation& location, std::format_string<Args...> cause, Args&&... args) {
    return makeError("gltf.truncated", location, "{}. The file is truncated: download or export it again.",
                     std::format(cause, std::forward<Args>(args)...));
}

inline Diagnostic makeVersionError(const SourceLocation& location, std::string_view version) {
    return makeError("gltf.version", location,
                     "This is glTF version {}, and only version 2 can be opened. Export it as glTF 2.0.", version);
}

}  // namespace rigtailor::gltf
