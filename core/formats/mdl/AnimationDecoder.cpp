#include "core/formats/mdl/AnimationDecoder.h"

#include "core/base/FileScope.h"
#include "core/base/Paths.h"
#include "core/formats/mdl/MdlFrames.h"
#include "core/formats/mdl/MdlTables.h"
#include "core/formats/mdl/MdlTracks.h"
#include "core/formats/mdl/PackedNumbers.h"
#include "core/formats/studio/StudioLimits.h"

namespace rigtailor::mdl {
namespace {

/// A frame range with contiguous track data: in the MDL for block 0, otherwise in that block of the ANI file.
struct AnimationSection {
    int block = 0;
    int offset = 0;
    size_t firstFrame = 0;
    size_t frameCount = 0;
};

Diagnostic makeClipError(std::string reason) {
    return {.message = std::move(reason)};
}

Diagnostic makeMalformedClipError() {
    return makeClipError("the data is malformed. Copy the model again, or compile it again");
}

studio::StudioPose createDefaultPose(const MdlBones& bones, bool isDelta) {
    studio::StudioPose pose;
    for (const studio::StudioBone& bone : bones.skeleton) {
        pose.push_back(isDelta ? Isometry3d::Identity() : bone.parentFromBone);
    }
    return pose;
}

std::vector<AnimationSection> readSections(RecordReader& mdl, FileOffset record, size_t frameCount) {
    const size_t length = mdl.readInt(4) == 44 ? 0 : mdl.readValue<std::uint32_t>(record + 84);
    if (length == 0) {
        return {{mdl.readInt(record + 52), mdl.readInt(record + 56), 0, frameCount}};
    }
    std::vector<AnimationSection> sections;
    const auto addSection = [&](size_t index, size_t firstFrame, size_t count) {
        const FileOffset entry = mdl.resolveOffset(record, 80) + 8 * static_cast<FileOffset>(index);
        sections.push_back({mdl.readInt(entry), mdl.readInt(entry + 4), firstFrame, count});
    };
    // The last frame of a multi-section animation is stored in a separate section.
    const size_t regularFrameCount = frameCount > length ? frameCount - 1 : frameCount;
    for (size_t first = 0; first < regularFrameCount && !mdl.hasFailed(); first += length) {
        addSection(first / length, first, std::min(length, regularFrameCount - first));
    }
    if (regularFrameCount < frameCount) {
        addSection(frameCount / length + 1, regularFrameCount, 1);
    }
    return sections;
}

/// Reads `count` targets of the IK rule at `rule`, which are stored as raw transforms or as run-length encoded keys.
std::vector<Isometry3d> readIkTargets(RecordReader& data, FileOffset rule, size_t count) {
    std::vector<Isometry3d> targets;
    if (const FileOffset raw = data.resolveOffset(rule, 72); raw != rule) {
        for (const FileOffset entry : data.readTable(raw, static_cast<std::int64_t>(count), 28)) {
            targets.push_back(Eigen::Translation3d(data.readVector(entry)) * readUnitQuaternion(data, entry + 12));
        }
        return targets;
    }
    const FileOffset header = data.resolveOffset(rule, 60);
    const Vector3d positionScale = data.readVector(header);
    const Vector3d radiansScale = data.readVector(header + 12);
    const std::vector<Vector3d> positions = decodeRuns(data, header + 24, header, count);
    const std::vector<Vector3d> angles = decodeRuns(data, header + 30, header, count);
    for (const auto& [position, angle] : std::views::zip(positions, angles)) {
        targets.push_back(Eigen::Translation3d(position.cwiseProduct(positionScale)) *
                          Isometry3d(eulerToRotation(angle.cwiseProduct(radiansScale))));
    }
    return targets;
}

std::optional<fs::path> findAniInGame(const fs::path& gamePath, FileSource& files) {
    if (gamePath.has_root_path() || std::ranges::contains(gamePath, fs::path(".."))) {
        return std::nullopt;
    }
    for (const fs::path& root : files.textureDirectories()) {
        if (std::optional<fs::path> found = files.findFile(root / gamePath)) {
            return found;
        }
    }
    return std::nullopt;
}

}  // namespace

Result<AnimationDecoder> AnimationDecoder::create(RecordReader& mdl, const MdlBones& bones, FileSource& files) {
    AnimationDecoder decoder(mdl, bones);
    decoder.m_blocks = mdl.readTable(0, 352, 356, 8);
    if (decoder.m_blocks.size() > 1) {
        const fs::path gamePath = parseFileReference(mdl.readName(0, 348));
        const fs::path sibling = files.findFile(mdl.file().parent_path() / gamePath.filename())
                                     .value_or(fs::path(mdl.file()).replace_extension(".ani"));
        RT_CHECK(FileScope(mdl.file(), files).checkFile(sibling));
        decoder.m_aniPath = files.findFile(sibling) ? sibling : findAniInGame(gamePath, files).value_or(sibling);
        decoder.m_ani = files.read(decoder.m_aniPath).value_or("");
    }
    RT_CHECK(mdl.getStatus());
    return decoder;
}

Result<std::vector<studio::StudioPose>> AnimationDecoder::decodeAnimation(FileOffset record) {
    // Copy the readers, so that an error in one animation does not fail the entire read.
    RecordReader mdl = m_mdl;
    RecordReader ani(m_ani, m_aniPath);
    const int flags = mdl.readInt(record + 12);
    const int frameCount = mdl.readInt(record + 16);
    if (mdl.readInt(4) == 45 && mdl.readInt(record + 84) != 0) {
        return makeClipError("the encoding is not supported. Decompile the model, and open the animation's SMD");
    }
    if (frameCount < 1) {
        return makeMalformedClipError();
    }
    const std::uint64_t sampleCount = m_sampleCount + frameCount * m_bones.skeleton.size();
    for (const auto& [limit, count] :
         {std::pair<Limit, std::uint64_t>(limits::studioFrames, frameCount), {limits::studioSamples, sampleCount}}) {
        if (count > limit.maximum) {
            return makeClipError(std::format("the limit is {} {}", limit.maximum, limit.name));
        }
    }
    m_sampleCount = sampleCount;
    std::vector<studio::StudioPose> frames(frameCount, createDefaultPose(m_bones, (flags & DeltaAnimation) != 0));
    if ((flags & AllZeros) != 0) {
        return frames;
    }
    const auto decodeSection = (flags & StoredByFrame) != 0 ? decodeMdlFrames : decodeMdlTracks;
    for (const AnimationSection& section : readSections(mdl, record, frameCount)) {
        const auto part = std::span(frames).subspan(section.firstFrame, section.frameCount);
        if (section.block == 0) {
            decodeSection(mdl, record + section.offset, m_bones, part);
        } else if (section.block < 0 || section.block >= std::ssize(m_blocks)) {
            return makeMalformedClipError();
        } else if (m_ani.empty()) {
            return makeClipError(formatPath(m_aniPath.filename()) + " is missing. Put it in the model's directory");
        } else {
            const FileOffset start = mdl.readInt(m_blocks[section.block]);
            ani.checkRange(start, mdl.readInt(m_blocks[section.block] + 4) - start, 1);
            decodeSection(ani, start + section.offset, m_bones, part);
        }
    }
    if (!mdl.getStatus() || !ani.getStatus()) {
        return makeMalformedClipError();
    }
    return frames;
}

Result<std::vector<MdlIkRule>> AnimationDecoder::decodeIkRules(FileOffset record) const {
    constexpr int touchType = 1;
    constexpr int releaseType = 4;
    RecordReader mdl = m_mdl;
    RecordReader ani(m_ani, m_aniPath);
    const int ruleCount = mdl.readInt(record + 60);
    const int block = mdl.readInt(record + 52);
    const bool isInAni = mdl.readInt(record + 64) == 0 && block != 0;
    if (ruleCount == 0 || (mdl.readInt(record + 64) == 0 && mdl.readInt(record + 68) == 0)) {
        return {};
    }
    if (isInAni && (block < 0 || block >= std::ssize(m_blocks))) {
        return makeMalformedClipError();
    }
    RecordReader& data = isInAni ? ani : mdl;
    const FileOffset start = isInAni ? FileOffset{mdl.readInt(m_blocks[block])} + mdl.readInt(record + 68)
                                     : mdl.resolveOffset(record, mdl.readInt(record + 64) != 0 ? 64 : 68);
    const double lastFrame = mdl.readInt(record + 16) - 1;
    if (ruleCount * (lastFrame + 1) > static_cast<double>(limits::studioSamples.maximum)) {
        return makeMalformedClipError();
    }
    std::vector<MdlIkRule> rules;
    for (const FileOffset entry : data.readTable(start, ruleCount, 152)) {
        const int type = data.readInt(entry + 4);
        if (type != touchType && type != releaseType) {
            continue;
        }
        MdlIkRule& rule = rules.emplace_back(data.readInt(entry + 8), noBone, readRamp(data, entry + 76));
        if (type == touchType) {
            const int bone = data.readInt(entry + 12);
            rule.bone = bone < 0 ? noBone : data.checkIndex(bone, m_bones.skeleton.size(), "An IK rule's bone");
            const double duration = std::clamp(rule.ramp[3] - rule.ramp[0], 0.0, 1.0);
            rule.targets = readIkTargets(data, entry, static_cast<size_t>(std::lround(duration * lastFrame)) + 1);
        }
    }
    if (!mdl.getStatus() || !ani.getStatus()) {
        return makeMalformedClipError();
    }
    return rules;
}

}  // namespace rigtailor::mdl
