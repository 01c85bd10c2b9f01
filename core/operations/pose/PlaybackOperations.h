#pragma once

#include "core/operations/Context.h"
#include "core/operations/pose/PlaybackRequest.h"
#include "core/operations/pose/PoseLibrary.h"

namespace rigtailor::operations {

/// Returns the montage or clip that `arguments` name, with their overrides applied.
Result<std::shared_ptr<const pose::Montage>> resolveMontage(PoseLibrary& library, const pose::PoseStack& stack,
                                                            const PlayMontageArguments& arguments);

/// Each playback operation validates `arguments` and sends a `PlaybackRequest` to the GUI.
Status playMontage(Context& context, const PlayMontageArguments& arguments);
Status stopMontage(Context& context, const StopMontageArguments& arguments);
Status overrideLookTarget(Context& context, const LookAtArguments& arguments);
Status clearLookTarget(Context& context, const PlaybackArguments& arguments);
Status setIkWeight(Context& context, const IkWeightArguments& arguments);

/// Returns an empty string if no montage is playing.
Result<std::string> getPlayingMontage(Context& context, const PlaybackArguments& arguments);

}  // namespace rigtailor::operations
