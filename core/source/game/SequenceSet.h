#pragma once

#include "core/formats/mdl/MdlLibrary.h"
#include "core/source/game/GameAssets.h"
#include "core/source/game/HoldTypes.h"

namespace rigtailor::source {

/// Values by lower-case name. `move_x` defaults to 1, and any other parameter to 0.
using PoseParameters = std::map<std::string, double>;

/// Returns the value of `parameter`, wrapped and clamped to its range.
double getPoseParameter(const mdl::MdlPoseParameter& parameter, const PoseParameters& values);

/// One animation of a sequence's blend.
struct BlendCell {
    int animation = 0;
    double weight = 0;
};

/// The sequences of a model and of the models that it includes, merged by name as the engine does. Immutable once
/// loaded, and safe to share between threads.
struct SequenceSet {
    struct Entry {
        size_t library = 0;
        size_t sequence = 0;
    };

    std::vector<mdl::MdlLibrary> libraries;
    bool hasOwnLibrary = false;                         ///< Whether the first library is the model itself.
    std::vector<Entry> entries;                         ///< In the engine's order.
    std::map<std::string, size_t> entriesByName;        ///< By lower-case name.
    std::vector<mdl::MdlPoseParameter> poseParameters;  ///< With lower-case names, and the union of all ranges.
    std::vector<std::vector<size_t>> sharedParameters;  ///< Maps each library's parameters to `poseParameters`.

    const mdl::MdlPlayableSequence& getSequence(size_t index) const {
        return libraries[entries[index].library].sequences[entries[index].sequence];
    }

    std::optional<size_t> findSequence(std::string_view name) const;

    /// Returns the first sequence with the earliest of the space-separated `activities` that any sequence has.
    std::optional<size_t> findActivity(std::string_view activities) const;

    /// Returns the sequence that stands with the weapon of `holdType`.
    std::optional<size_t> findStandingSequence(const HoldType& holdType) const;

    /// Returns the sequences that are not hidden, whose name or activity contains each word of `filter`, and that have
    /// `holdType`, unless that is null.
    std::vector<size_t> listSequences(std::string_view filter = {}, const HoldType* holdType = nullptr) const;

    /// Returns the indices of the `poseParameters` that affect sequence `index`, its layers or an autoplay sequence.
    std::set<size_t> findUsedParameters(size_t index) const;

    /// Returns the value of `parameter` of the library of sequence `index`.
    double getLocalParameter(size_t index, int parameter, const PoseParameters& values) const;

    /// Returns the one to four animations that `values` select, by descending weight. The weights sum to 1.
    std::vector<BlendCell> computeBlend(size_t index, const PoseParameters& values) const;

    /// Returns the frame count and rate of the cell with the largest weight.
    const mdl::MdlAnimationHeader& getTiming(size_t index, const PoseParameters& values) const;

    /// Appends `library`. A sequence is skipped if it is only declared, or if its name is taken or in `reservedNames`.
    void addLibrary(mdl::MdlLibrary library, const std::set<std::string>& reservedNames = {});
};

/// An `$includemodel`.
struct ModelInclude {
    std::string gamePath;  ///< Such as "models/f_anm.mdl".
    SourceLocation location;
};

/// What a QC or MDL contributes to its sequence set.
struct SequenceSources {
    fs::path compiledFile;  ///< Empty for a QC.
    std::vector<ModelInclude> includes;
    std::set<std::string> reservedNames;  ///< The lower-case names of a QC's sequences, which hide included ones.
};

/// Reads `sources.compiledFile` and, recursively, the includes. No animation is decoded. A missing or unreadable
/// include is a warning.
Result<SequenceSet> loadSequenceSet(const SequenceSources& sources, const GameAssets& game, ReadContext& context);

}  // namespace rigtailor::source
