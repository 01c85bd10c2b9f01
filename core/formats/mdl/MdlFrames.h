#pragma once

#include "core/formats/mdl/MdlBones.h"

namespace rigtailor::mdl {

/// As `decodeMdlTracks`, for the frame-major encoding of version 49.
void decodeMdlFrames(RecordReader& data, FileOffset start, const MdlBones& bones, std::span<studio::StudioPose> frames);

}  // namespace rigtailor::mdl
