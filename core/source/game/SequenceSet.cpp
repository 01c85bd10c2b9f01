#include "core/source/game/SequenceSet.h"

#include "core/base/Limits.h"
#include "core/base/Text.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rigtailor::source {
namespace {

constexpr Limit includedModelLimit{"included models", 256};

/// Returns the first of the two cells around `value`, and the weight of the second.
std::pair<size_t, double> findBlendPosition(std::span<const double> keys, double value) {
    for (size_t cell = 0; cell + 1 < keys.size(); ++cell) {
        const double span = keys[cell + 1] - keys[cell];
        const double fraction = span == 0 ? 0 : (value - keys[cell]) / span;
        if (fraction <= 1 || cell + 2 == keys.size()) {
            return {cell, std::clamp(fraction, 0.0, 1.0)};
        }
    }
    return {0, 0};
}

struct IncludeLoader {
    const SequenceSources& sources;
    const GameAssets& game;
    ReadContext& context;
    SequenceSet set;
    std::set<fs::path> visitedPaths;

    Status addInclude(const ModelInclude& include) {
        RT_CHECK(context.job.reportProgress(1, "Reading the game's sequences"));
        const std::optional<fs::path> path = game.findModel(include.gamePath, include.location.file, context.files);
        if (!path) {
            context.diagnostics.push_back(makeWarning("game.missing-include", include.location,
                                                      "The game has no '{}', so its sequences are missing. Correct "
                                                      "$includemodel, or select the game that has it.",
                                                      include.gamePath));
            return {};
        }
        if (!visitedPaths.insert(*path).second) {
            return {};
        }
        RT_CHECK(checkLimit(includedModelLimit, visitedPaths.size(), include.location));
        Result<mdl::MdlLibrary> library = mdl::readMdlLibrary(*path, context.files);
        if (!library) {
            context.diagnostics.push_back(makeWarning("game.unreadable-include", {*path},
                                                      "The sequences of '{}' are missing. {}", include.gamePath,
                                                      library.error().message));
            return {};
        }
        const std::vector<std::string> nestedPaths = library->tables.includedModels;
        set.addLibrary(*std::move(library), sources.reservedNames);
        for (const std::string& nested : nestedPaths) {
            RT_CHECK(addInclude({nested, {*path}}));
        }
        return {};
    }
};

}  // namespace

double getPoseParameter(const mdl::MdlPoseParameter& parameter, const PoseParameters& values) {
    const auto found = values.find(parameter.name);
    const double defaultValue = parameter.name == "move_x" ? 1 : 0;
    double value = found == values.end() ? defaultValue : found->second;
    if (const double center = std::midpoint(parameter.min, parameter.max); parameter.period > 0) {
        value = center + std::remainder(value - center, parameter.period);
    }
    return std::clamp(value, parameter.min, parameter.max);
}

std::optional<size_t> SequenceSet::findSequence(std::string_view name) const {
    const auto found = entriesByName.find(toLowerCase(name));
    return found == entriesByName.end() ? std::nullopt : std::optional(found->second);
}

std::optional<size_t> SequenceSet::findActivity(std::string_view activities) const {
    for (const std::string_view activity : split(activities, ' ')) {
        for (size_t index = 0; index < entries.size(); ++index) {
            if (equalsIgnoringCase(getSequence(index).activity, activity)) {
                return index;
            }
        }
    }
    return std::nullopt;
}

std::optional<size_t> SequenceSet::findStandingSequence(const HoldType& holdType) const {
    for (const std::string_view suffix : split(holdType.activitySuffixes, ' ')) {
        if (const std::optional<size_t> found = findActivity(std::format("ACT_HL2MP_IDLE{0} ACT_IDLE{0}", suffix))) {
            return found;
        }
    }
    return std::nullopt;
}

std::vector<size_t> SequenceSet::listSequences(std::string_view filter, const HoldType* holdType) const {
    const std::string lowerFilter = toLowerCase(filter);
    const std::vector<std::string_view> words = split(lowerFilter, ' ');
    std::vector<size_t> matches;
    for (size_t index = 0; index < entries.size(); ++index) {
        const mdl::MdlPlayableSequence& sequence = getSequence(index);
        const std::string text = toLowerCase(sequence.name + ' ' + sequence.activity);
        if (!sequence.isHidden() && (holdType == nullptr || holdType == &getActivityHoldType(sequence.activity)) &&
            std::ranges::all_of(words, [&](std::string_view word) { return text.contains(word); })) {
            matches.push_back(index);
        }
    }
    return matches;
}

std::set<size_t> SequenceSet::findUsedParameters(size_t index) const {
    std::vector<size_t> pending{index};
    for (size_t other = 0; other < entries.size(); ++other) {
        if (getSequence(other).isAutoplay()) {
            pending.push_back(other);
        }
    }
    std::set<size_t> visited;
    std::set<size_t> used;
    while (!pending.empty()) {
        const size_t current = pending.back();
        pending.pop_back();
        if (!visited.insert(current).second) {
            continue;
        }
        const size_t library = entries[current].library;
        const mdl::MdlPlayableSequence& sequence = getSequence(current);
        std::vector<int> parameters{sequence.axes[0].poseParameter, sequence.axes[1].poseParameter,
                                    sequence.cyclePoseParameter};
        for (const mdl::MdlAutoLayer& layer : sequence.layers) {
            parameters.push_back(layer.poseParameter);
            pending.push_back(findSequence(libraries[library].sequences[layer.sequence].name).value_or(current));
        }
        for (const int parameter : parameters) {
            if (parameter >= 0) {
                used.insert(sharedParameters[library][parameter]);
            }
        }
    }
    return used;
}

double SequenceSet::getLocalParameter(size_t index, int parameter, const PoseParameters& values) const {
    return getPoseParameter(poseParameters[sharedParameters[entries[index].library][parameter]], values);
}

std::vector<BlendCell> SequenceSet::computeBlend(size_t index, const PoseParameters& values) const {
    const mdl::MdlPlayableSequence& sequence = getSequence(index);
    const auto findPosition = [&](const mdl::MdlBlendAxis& axis) {
        return axis.poseParameter < 0
                   ? std::pair<size_t, double>()
                   : findBlendPosition(axis.keys, getLocalParameter(index, axis.poseParameter, values));
    };
    const auto [column, columnFraction] = findPosition(sequence.axes[0]);
    const auto [row, rowFraction] = findPosition(sequence.axes[1]);
    std::vector<BlendCell> cells;
    for (const auto& [y, rowWeight] : {std::pair(row, 1 - rowFraction), {row + 1, rowFraction}}) {
        for (const auto& [x, columnWeight] : {std::pair(column, 1 - columnFraction), {column + 1, columnFraction}}) {
            if (const double weight = rowWeight * columnWeight; weight > 0) {
                cells.push_back({sequence.animations[y * sequence.axes[0].keys.size() + x], weight});
            }
        }
    }
    std::ranges::stable_sort(cells, std::greater(), &BlendCell::weight);
    return cells;
}

const mdl::MdlAnimationHeader& SequenceSet::getTiming(size_t index, const PoseParameters& values) const {
    return libraries[entries[index].library].animations[computeBlend(index, values).front().animation];
}

void SequenceSet::addLibrary(mdl::MdlLibrary library, const std::set<std::string>& reservedNames) {
    for (size_t index = 0; index < library.sequences.size(); ++index) {
        const std::string name = toLowerCase(library.sequences[index].name);
        if (!library.sequences[index].animations.empty() && !reservedNames.contains(name) &&
            entriesByName.try_emplace(name, entries.size()).second) {
            entries.push_back({libraries.size(), index});
        }
    }
    std::map<std::string, size_t> parametersByName;
    for (const mdl::MdlPoseParameter& parameter : poseParameters) {
        parametersByName.try_emplace(parameter.name, parametersByName.size());
    }
    std::vector<size_t>& indices = sharedParameters.emplace_back();
    for (mdl::MdlPoseParameter parameter : library.poseParameters) {
        parameter.name = toLowerCase(parameter.name);
        const auto [entry, isNew] = parametersByName.try_emplace(parameter.name, poseParameters.size());
        mdl::MdlPoseParameter& shared = isNew ? poseParameters.emplace_back(parameter) : poseParameters[entry->second];
        shared.min = std::min(shared.min, parameter.min);
        shared.max = std::max(shared.max, parameter.max);
        indices.push_back(entry->second);
    }
    libraries.push_back(std::move(library));
}

Result<SequenceSet> loadSequenceSet(const SequenceSources& sources, const GameAssets& game, ReadContext& context) {
    IncludeLoader loader{sources, game, context};
    std::vector<ModelInclude> includes = sources.includes;
    if (!sources.compiledFile.empty()) {
        RT_TRY(mdl::MdlLibrary library, mdl::readMdlLibrary(sources.compiledFile, context.files));
        for (const std::string& gamePath : library.tables.includedModels) {
            includes.push_back({gamePath, {library.path}});
        }
        loader.visitedPaths.insert(library.path);
        loader.set.hasOwnLibrary = true;
        loader.set.addLibrary(std::move(library));
    }
    for (const ModelInclude& include : includes) {
        RT_CHECK(loader.addInclude(include));
    }
    return std::move(loader.set);
}

}  // namespace rigtailor::source
