#include "core/operations/ClipLookup.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::operations {

Result<size_t> findClip(const Model& model, std::string_view nameOrIndex) {
    std::vector<std::string> names;
    names.reserve(model.clips.size());
    for (const Clip& clip : model.clips) {
        names.push_back(toValidUtf8(clip.name));
    }
    const std::string requested = toValidUtf8(nameOrIndex);
    auto found = std::ranges::find(names, requested);
    if (found == names.end()) {
        found =
            std::ranges::find_if(names, [&](const std::string& name) { return equalsIgnoringCase(name, requested); });
    }
    if (found != names.end()) {
        return static_cast<size_t>(found - names.begin());
    }
    if (const std::optional<int> index = parseInteger(nameOrIndex);
        index && *index >= 0 && *index < std::ssize(names)) {
        return static_cast<size_t>(*index);
    }
    return makeError("command.unknown-clip", {},
                     names.empty() ? std::format("There is no clip '{}': the model has no clips.", requested)
                                   : std::format("There is no clip '{}'. Give an index from 0 to {}, or one of {}.",
                                                 requested, names.size() - 1,
                                                 formatList(findNearestNames(requested, names, names.size()), 20)));
}

}  // namespace rigtailor::operations
