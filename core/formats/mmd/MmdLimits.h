#pragma once

#include "core/base/Limits.h"

namespace rigtailor::mmd {

inline constexpr Limit mmdRecordLimit{"morphs, rigid bodies or joints", 65'536};
inline constexpr Limit mmdMorphOffsetLimit{"morph offsets (morphs times the vertices of their mesh)", 100'000'000};
inline constexpr Limit mmdIkLinkLimit{"links in an IK chain", 256};
/// About 2.3 hours. A key stores its frame as one number, which can be huge in a corrupt file.
inline constexpr Limit vmdFrameLimit{"frames in a VMD motion", 250'000};
inline constexpr Limit vmdIkStepLimit{"bone evaluations for the IK of a VMD motion", 1'000'000'000};

}  // namespace rigtailor::mmd
