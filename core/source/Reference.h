#pragma once

#include "core/source/References.h"

#include <filesystem>
#include <string>

namespace rigtailor::source {

/// The skeleton that a model's included animations were authored for.
struct Reference {
    std::string id;  ///< A stock set's ID, or a sanitized file stem.
    std::string label;
    studio::StudioSkeleton skeleton;
    const StockSet* stockSet = nullptr;  ///< Null for a file.
    std::filesystem::path file;          ///< Empty for a stock set.
    std::string reason;                  ///< A sentence that explains the selection.
};

inline Reference makeStockReference(const StockSet& set, std::string reason) {
    return {std::string(set.id), std::string(set.label), loadStockSkeleton(set), &set, {}, std::move(reason)};
}

}  // namespace rigtailor::source
