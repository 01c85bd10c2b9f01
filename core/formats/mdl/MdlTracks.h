#pragma once

#include "core/formats/mdl/MdlBones.h"

namespace rigtailor::mdl {

/// Decodes three run-length encoded streams, one per axis, whose offsets from `base` are stored at `offsets`. A run is
/// a value count, a frame count and the values; the last value repeats for the remaining frames.
std::vector<Vector3d> decodeRuns(RecordReader& data, FileOffset offsets, FileOffset base, size_t frameCount);

/// Decodes the linked track list at `start` into `frames`; other bones are unchanged. Errors are recorded in `data`.
void decodeMdlTracks(RecordReader& data, FileOffset start, const MdlBones& bones, std::span<studio::StudioPose> frames);

}  // namespace rigtailor::mdl
