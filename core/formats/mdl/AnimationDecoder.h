#pragma once

#include "core/base/FileSource.h"
#include "core/formats/mdl/MdlBones.h"
#include "core/formats/mdl/MdlLibrary.h"

namespace rigtailor::mdl {

enum AnimationFlag { DeltaAnimation = 0x04, AllZeros = 0x20, StoredByFrame = 0x40 };

/// Decodes the animation records of an MDL. The messages of its decoding errors are clauses that are appended to
/// "could not be read: ".
class AnimationDecoder {
public:
    /// Loads the ANI file from the MDL's directory, or else by its game path from `files.textureDirectories()`. The
    /// bytes of `mdl` and `bones` must outlive the result.
    static Result<AnimationDecoder> create(RecordReader& mdl, const MdlBones& bones, FileSource& files);

    /// Fails if the total since `resetSampleCount` would exceed `limits::studioSamples`.
    Result<std::vector<studio::StudioPose>> decodeAnimation(FileOffset record);
    void resetSampleCount() { m_sampleCount = 0; }

    /// Requires that `decodeAnimation` has succeeded for `record`.
    Result<std::vector<MdlIkRule>> decodeIkRules(FileOffset record) const;

private:
    AnimationDecoder(RecordReader mdl, const MdlBones& bones) : m_mdl(std::move(mdl)), m_bones(bones) {}

    RecordReader m_mdl;
    const MdlBones& m_bones;
    std::vector<FileOffset> m_blocks;
    fs::path m_aniPath;
    std::string m_ani;
    std::uint64_t m_sampleCount = 0;
};

}  // namespace rigtailor::mdl
