#pragma once

#include "core/formats/studio/StudioModel.h"
#include "core/source/compiler/QcDescription.h"

#include <optional>
#include <string>
#include <vector>

namespace rigtailor::source {

/// A proportion trick in a QC, as indices into `QcDescription::clips`. The indices are equal for a single-clip trick.
struct ExistingTrick {
    size_t sequence;             ///< The autoplay sequence.
    size_t shape;                ///< The clip with the model's pose and `subtract`.
    std::optional<size_t> base;  ///< The subtracted clip; `std::nullopt` if undefined.
    /// False if neither files nor names distinguish the trick from other delta layers. Such a trick is never removed.
    bool isCertain = true;
    bool isInactive = false;  ///< Named like a trick, but without `autoplay` and unreferenced.
};

/// Returns the autoplay sequences that subtract, regardless of name. Excludes layers that are animated, blended by a
/// pose parameter, rotation-only or without core bones (breathing, a fist, wings).
std::vector<ExistingTrick> findExistingTricks(const QcDescription& qc, ReadContext& context);

bool isAnimated(const studio::StudioClip& clip);

/// Returns the `origin` of the shape clip of `trick` relative to that of its base clip.
Vector3d getUserOffset(const QcDescription& qc, const ExistingTrick& trick);

/// Returns the file name prefix if the files of `trick` follow RigTailor's naming scheme.
std::optional<std::string> findGeneratedPrefix(const QcDescription& qc, const ExistingTrick& trick);

/// Returns the index of the ragdoll sequence that plays the generated reference file of one of `tricks`.
std::optional<size_t> findGeneratedRagdoll(const QcDescription& qc, std::span<const ExistingTrick> tricks);

}  // namespace rigtailor::source
