#include "core/formats/bvh/BvhReader.h"

#include "core/animation/ClipBuilding.h"
#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/bvh/BvhSpace.h"
#include "core/formats/common/TextCursor.h"

#include <cmath>

namespace rigtailor::bvh {
namespace {

struct BvhChannel {
    enum Kind { Position, Rotation, Scale };

    Kind kind = Position;
    int axis = 0;
};

struct BvhJoint {
    BoneIndex bone = noBone;
    std::vector<BvhChannel> channels;
};

/// A position channel replaces the joint's offset; rotations apply in the order written, outermost first.
void appendBvhKey(const BvhJoint& joint, const double* values, float time, Transform local, BoneTracks& tracks) {
    std::array<bool, 3> isKeyed{};
    for (const auto [kind, axis] : joint.channels) {
        const auto value = static_cast<float>(*values++);
        isKeyed[kind] = true;
        if (kind == BvhChannel::Rotation) {
            local.rotation *= Quaternionf(Eigen::AngleAxisf(toRadians(value), Vector3f::Unit(axis)));
        } else {
            (kind == BvhChannel::Position ? local.translation : local.scale)[axis] = value;
        }
    }

    const auto appendKey = [&](BvhChannel::Kind kind, auto& track, const auto& value) {
        if (isKeyed[kind]) {
            animation::appendKey(track, time, value);
        }
    };
    appendKey(BvhChannel::Position, tracks.translation, local.translation);
    appendKey(BvhChannel::Rotation, tracks.rotation, local.rotation.normalized());
    appendKey(BvhChannel::Scale, tracks.scale, local.scale);
}

/// Some exporters write joint positions relative to the joint offsets. Adds the offsets and returns true if the
/// positions total less than 10% of them. `clip` has tracks for each of `joints`.
bool addOffsetsIfOmitted(std::span<const BvhJoint> joints, const Skeleton& skeleton, Clip& clip) {
    std::vector<Vector3f> keyedOffsets(joints.size(), Vector3f::Zero());
    double offsetSum = 0;
    double positionSum = 0;
    for (size_t index = 0; index < joints.size(); ++index) {
        const BoneIndex bone = joints[index].bone;
        for (const auto [kind, axis] : joints[index].channels) {
            const float offset = skeleton.nodePose[bone].translation[axis];
            if (kind == BvhChannel::Position && skeleton.bones[bone].parent != noBone && offset != 0) {
                keyedOffsets[index][axis] = offset;
                for (const Vector3f& position : clip.bones[index].translation.values) {
                    offsetSum += std::abs(offset);
                    positionSum += std::abs(position[axis]);
                }
            }
        }
    }
    if (positionSum >= 0.1 * offsetSum) {
        return false;
    }
    for (size_t index = 0; index < joints.size(); ++index) {
        for (Vector3f& position : clip.bones[index].translation.values) {
            position += keyedOffsets[index];
        }
    }
    return true;
}

class BvhParser {
public:
    BvhParser(std::string_view text, const fs::path& path, ReadContext& context)
        : m_cursor(text), m_path(path), m_context(context) {}

    Result<Model> read() {
        RT_CHECK(expectToken("HIERARCHY"));
        RT_CHECK(expectToken("ROOT"));
        std::string_view next;
        do {
            RT_CHECK(readJoint(noBone, 1));
        } while (equalsIgnoringCase(next = readToken(), "ROOT"));
        if (!equalsIgnoringCase(next, "MOTION")) {
            return makeTokenError(next, "MOTION");
        }
        RT_CHECK(readMotion());
        return std::move(m_model);
    }

private:
    SourceLocation getLocation() const { return {m_path, m_cursor.line()}; }
    std::string_view readToken() { return m_cursor.readToken("{}:"); }

    Diagnostic makeTokenError(std::string_view found, std::string_view expected) const {
        if (found.empty()) {
            return makeError("bvh.truncated", getLocation(),
                             "The file ends where {} should follow. Copy or export it again.", expected);
        }
        return makeError("bvh.damaged", getLocation(),
                         "Found {} where {} should be. Fix this line, or export the file again.",
                         formats::quoteExcerpt(found), expected);
    }

    Status expectToken(std::string_view expected) {
        const std::string_view found = readToken();
        return equalsIgnoringCase(found, expected) ? Status() : makeTokenError(found, std::format("'{}'", expected));
    }

    Result<double> parseValue(std::string_view text) const {
        const double value = parseNumber(text).value_or(INFINITY);
        return std::abs(value) <= 1e12 ? Result<double>(value) : makeTokenError(text, "a number such as 1.5");
    }

    Result<int> readCount() {
        const std::string_view text = readToken();
        const std::optional<int> value = parseInteger(text);
        return value && *value >= 0 ? Result<int>(*value) : makeTokenError(text, "a count");
    }

    Result<Vector3f> readOffset() {
        RT_CHECK(expectToken("OFFSET"));
        Vector3f result;
        for (float& component : result) {
            RT_TRY(component, parseValue(readToken()));
        }
        return result;
    }

    Status readJoint(BoneIndex parent, int depth) {
        RT_CHECK(checkLimit(limits::hierarchyDepth, depth, getLocation()));
        RT_CHECK(checkLimit(limits::bones, m_model.skeleton.size() + 1, getLocation()));
        const std::string_view name = m_cursor.readRestOfLine("{");
        RT_CHECK(checkLimit(limits::bvhNameBytes, name.size(), getLocation()));
        RT_CHECK(expectToken("{"));
        RT_TRY(const Vector3f translation, readOffset());
        const BoneIndex bone =
            m_model.skeleton.add({name.empty() ? "Joint" : std::string(name), parent}, {.translation = translation});
        for (std::string_view next = readToken(); next != "}"; next = readToken()) {
            if (equalsIgnoringCase(next, "CHANNELS") && (m_joints.empty() || m_joints.back().bone < bone)) {
                RT_CHECK(readChannels(bone));
            } else if (equalsIgnoringCase(next, "JOINT")) {
                RT_CHECK(readJoint(bone, depth + 1));
            } else if (equalsIgnoringCase(next, "End")) {
                RT_CHECK(readEndSite(bone));
            } else {
                return makeTokenError(next, "JOINT, End Site or '}'");
            }
        }
        return {};
    }

    Status readEndSite(BoneIndex parent) {
        RT_CHECK(checkLimit(limits::bones, m_model.skeleton.size() + 1, getLocation()));
        m_cursor.readRestOfLine("{");
        RT_CHECK(expectToken("{"));
        RT_TRY(const Vector3f translation, readOffset());
        if (!translation.isZero(0)) {
            m_model.skeleton.add({m_model.skeleton.bones[parent].name + "_end", parent}, {.translation = translation});
        }
        return expectToken("}");
    }

    Status readChannels(BoneIndex bone) {
        constexpr std::array<std::string_view, 3> kinds{"position", "rotation", "scale"};
        RT_TRY(const int channelCount, readCount());
        BvhJoint& joint = m_joints.emplace_back(BvhJoint{bone});
        for (int index = 0; index < channelCount; ++index) {
            const std::string_view text = readToken();
            const std::string name = toLowerCase(text);
            const auto* const kind = std::ranges::find(kinds, name.substr(name.empty() ? 0 : 1));
            if (kind == kinds.end() || name[0] < 'x' || name[0] > 'z') {
                return makeTokenError(text, "a channel such as Xrotation");
            }
            joint.channels.push_back({static_cast<BvhChannel::Kind>(kind - kinds.begin()), name[0] - 'x'});
        }
        m_frame.resize(m_frame.size() + channelCount);
        return {};
    }

    /// Reads one frame, which may span several lines but must end at a line end.
    Status readFrame(int frame, int frameCount) {
        std::string_view line;
        for (double& value : m_frame) {
            if (line.empty() && m_cursor.isAtEnd()) {
                return makeTokenError({}, std::format("frame {} of {}", frame + 1, frameCount));
            }
            line = line.empty() ? m_cursor.readRestOfLine() : line;
            RT_TRY(value, parseValue(formats::takeToken(line)));
        }
        return line.empty() ? Status()
                            : makeTokenError(trimWhitespace(line),
                                             std::format("the end of a frame of {} numbers", m_frame.size()));
    }

    Status readMotion() {
        RT_CHECK(expectToken("Frames"));
        m_cursor.accept(':');
        RT_TRY(const int frameCount, readCount());
        RT_CHECK(checkLimit(limits::clipSamples, 1ULL * frameCount * m_model.skeleton.size(), getLocation()));
        RT_CHECK(expectToken("Frame"));
        RT_CHECK(expectToken("Time"));
        m_cursor.accept(':');
        const std::string_view stepText = readToken();
        RT_TRY(const double step, parseValue(stepText));
        const bool isUsable = step >= 1e-5 && step <= 1e5;
        if (frameCount > 1 && !isUsable) {
            return makeTokenError(stepText, "the frame time in seconds");
        }
        if (frameCount == 0 || m_frame.empty()) {
            return {};
        }
        // Round the frame rate: a frame time of 0.033333 means 30 fps.
        const double rate = isUsable ? 1 / step : 30;
        const double fps = std::abs(std::round(rate) / rate - 1) < 1e-4 ? std::round(rate) : rate;
        m_model.clips.push_back(
            {formatPath(m_path.stem()), static_cast<float>((frameCount - 1) / fps), static_cast<float>(fps)});
        return readFrames(frameCount, fps, m_model.clips.back());
    }

    Status readFrames(int frameCount, double fps, Clip& clip) {
        std::erase_if(m_joints, [](const BvhJoint& joint) { return joint.channels.empty(); });
        for (const BvhJoint& joint : m_joints) {
            clip.bones.push_back({joint.bone});
        }
        for (int frame = 0; frame < frameCount; ++frame) {
            if (frame % 256 == 0) {
                RT_CHECK(m_context.job.reportProgress(1.0 * frame / frameCount, "Reading frames"));
            }
            RT_CHECK(readFrame(frame, frameCount));
            const double* values = m_frame.data();
            for (size_t index = 0; index < m_joints.size(); values += m_joints[index++].channels.size()) {
                appendBvhKey(m_joints[index], values, static_cast<float>(frame / fps),
                             m_model.skeleton.nodePose[m_joints[index].bone], clip.bones[index]);
            }
        }
        if (addOffsetsIfOmitted(m_joints, m_model.skeleton, clip)) {
            m_context.diagnostics.push_back(
                makeInfo("bvh.relative-positions", {m_path},
                         "The joints' positions are near zero, so they were added to the joints' offsets."));
        }
        if (!m_cursor.isAtEnd()) {
            m_context.diagnostics.push_back(makeWarning("bvh.extra-frames", getLocation(),
                                                        "The file declares {} but contains more, which were ignored. "
                                                        "If the clip is truncated, correct the 'Frames:' line.",
                                                        formatCount(frameCount, "frame")));
        }
        return {};
    }

    formats::TextCursor m_cursor;
    const fs::path& m_path;
    ReadContext& m_context;
    Model m_model{.format = FileFormat::Bvh};
    std::vector<BvhJoint> m_joints;  ///< In the order of their channels in a frame.
    std::vector<double> m_frame;
};

}  // namespace

bool hasBvhHeader(std::string_view text) {
    return equalsIgnoringCase(formats::TextCursor(formats::findFirstStatement(text)).readToken(), "HIERARCHY");
}

Result<Model> readBvh(std::string_view text, const fs::path& path, ReadContext& context) {
    RT_TRY(Model model, BvhParser(text, path, context).read());
    guessBvhSpace(model, {path}, context.diagnostics);
    return model;
}

}  // namespace rigtailor::bvh
