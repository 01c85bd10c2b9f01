#pragma once

#include "core/base/Result.h"

#include <map>
#include <string>
#include <string_view>

namespace rigtailor::source {

/// The content hash of each file that a port wrote, by its path relative to the output directory.
using PortManifest = std::map<std::string, std::string>;

/// Returns the 64-bit FNV-1a hash of `bytes` in hexadecimal. It detects edits, and is not a security measure.
std::string computeContentHash(std::string_view bytes);

std::string serializePortManifest(const PortManifest& manifest);

/// `bytes` is untrusted: entries whose path is not a normal relative path to a file type that a port writes are
/// dropped. Fails if `bytes` is not a manifest.
Result<PortManifest> parsePortManifest(std::string bytes, const fs::path& file);

}  // namespace rigtailor::source
