#pragma once

#include "core/base/FileSource.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rigtailor::test {

struct FuzzTarget {
    std::string_view name;
    /// Returns valid inputs for the initial corpus.
    std::vector<std::string> (*createSeeds)();
    /// Parses `input` and exercises the result. May return an error, but must not crash, hang or access the disk.
    Status (*run)(std::string_view input);
};

std::span<const FuzzTarget> getModelFuzzTargets();
std::span<const FuzzTarget> getSettingsFuzzTargets();
std::span<const FuzzTarget> getGameFuzzTargets();
std::vector<FuzzTarget> getFuzzTargets();

/// Concatenates several files into one fuzz input.
std::string packFiles(std::initializer_list<std::string_view> parts);

/// Overlays the files packed in `input` as `names`, in a virtual directory. Returns the first path.
fs::path unpackFiles(std::string_view input, std::initializer_list<const char*> names, FileSource& files);

}  // namespace rigtailor::test
