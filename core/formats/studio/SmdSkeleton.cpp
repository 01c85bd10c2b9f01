#include "core/formats/studio/SmdSkeleton.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/studio/StudioLimits.h"

namespace rigtailor::studio {
namespace {

struct NodeRow {
    std::string name;
    int parentId = -1;
    SourceLocation location;
};

struct PoseRow {
    BoneIndex bone = noBone;
    Vector3d position;
    Vector3d radians;
};

using FrameRows = std::vector<PoseRow>;

Status addNodeRow(const SmdLines& lines, std::map<int, NodeRow>& rows) {
    const std::string_view line = lines.line();
    size_t open = line.find('"');
    size_t close = line.find('"', open + 1);
    if (open == std::string_view::npos) {
        open = line.find_first_of(" \t");
        close = line.find_last_of(" \t");
    }
    std::optional<int> id;
    std::optional<int> parentId;
    if (open < close && close != std::string_view::npos) {
        const std::string_view tail = trimWhitespace(line.substr(close + 1));
        id = parseInteger(trimWhitespace(line.substr(0, open)));
        parentId = parseInteger(tail.substr(0, tail.find_first_of(" \t/;#")));
    }
    if (!id || !parentId || *id < 0) {
        return makeError("smd.bad-row", lines.location(),
                         "This is not a node. It should be an id, a name in quotes and the parent's id. "
                         "Correct the line, or export the file again.");
    }
    const std::string_view name = line.substr(open + 1, close - open - 1);
    RT_CHECK(checkLimit(limits::studioNameBytes, name.size(), lines.location()));
    const NodeRow row{std::string(line[open] == '"' ? name : trimWhitespace(name)), *parentId, lines.location()};
    if (const auto [existing, isNew] = rows.try_emplace(*id, row); !isNew) {
        return makeError("smd.duplicate-node", lines.location(),
                         "Bones '{}' and '{}' both have the id {}. Export the skeleton again.", existing->second.name,
                         row.name, *id);
    }
    return checkLimit(limits::bones, rows.size(), lines.location());
}

Result<SmdNodes> sortParentsFirst(const std::map<int, NodeRow>& rows) {
    SmdNodes nodes;
    std::vector<size_t> depths;
    for (const auto& [firstId, firstRow] : rows) {
        std::vector<int> pendingIds;
        for (int id = firstId; id >= 0 && !nodes.boneOfId.contains(id); id = rows.at(id).parentId) {
            const NodeRow& row = rows.at(id);
            if (row.parentId >= 0 && !rows.contains(row.parentId)) {
                return makeError("smd.unknown-parent", row.location,
                                 "Bone '{}' has parent {}, but no node has that id. Export the skeleton again.",
                                 row.name, row.parentId);
            }
            if (pendingIds.size() == rows.size()) {
                return makeError("smd.parent-cycle", row.location,
                                 "Bone '{}' is its own ancestor. Give one bone of the cycle another parent.", row.name);
            }
            pendingIds.push_back(id);
        }
        for (; !pendingIds.empty(); pendingIds.pop_back()) {
            const NodeRow& row = rows.at(pendingIds.back());
            const BoneIndex parent = row.parentId < 0 ? noBone : nodes.boneOfId.at(row.parentId);
            depths.push_back(parent == noBone ? 1 : depths[parent] + 1);
            RT_CHECK(checkLimit(limits::hierarchyDepth, depths.back(), row.location));
            nodes.boneOfId[pendingIds.back()] = static_cast<BoneIndex>(nodes.bones.size());
            nodes.bones.push_back({row.name, parent});
        }
    }
    return nodes;
}

Result<PoseRow> readPoseRow(SmdLines& lines, const SmdNodes& nodes) {
    PoseRow row;
    const int id = lines.readInt();
    for (Vector3d* triple : {&row.position, &row.radians}) {
        for (double& value : *triple) {
            value = lines.readNumber();
        }
    }
    RT_CHECK(lines.checkRow("a bone's id, a position and three angles"));
    RT_TRY(row.bone, nodes.findBoneById(id, lines));
    return row;
}

/// Frames store only their listed rows, so that the sample limit is checked before full poses are allocated.
Result<std::vector<FrameRows>> readFrameRows(SmdLines& lines, const SmdNodes& nodes, StudioDetail detail) {
    std::vector<FrameRows> frames;
    std::int64_t lastTime = 0;
    std::vector<size_t> rowOfBone(nodes.bones.size());
    while (true) {
        RT_TRY(const bool hasLine, lines.readNextLineInBlock("skeleton"));
        if (!hasLine) {
            return frames;
        }
        if (!lines.consumeKeyword("time")) {
            if (frames.empty()) {
                return makeError("smd.bad-time", lines.location(),
                                 "A pose comes before any 'time' line. Put 'time 0' above it.");
            }
            RT_TRY(const PoseRow row, readPoseRow(lines, nodes));
            // If a frame lists a bone more than once, only the last row is kept.
            FrameRows& rows = frames.back();
            if (size_t& index = rowOfBone[row.bone]; index < rows.size() && rows[index].bone == row.bone) {
                rows[index] = row;
            } else {
                index = rows.size();
                rows.push_back(row);
            }
            continue;
        }
        const int time = lines.readInt();
        RT_CHECK(lines.checkRow("'time' and an integer frame number"));
        if (!frames.empty() && time == lastTime) {
            continue;
        }
        if (!frames.empty() && detail == StudioDetail::Skeleton) {
            return frames;
        }
        if (!frames.empty() && time != lastTime + 1) {
            return makeError("smd.bad-time", lines.location(),
                             "Frame {} follows frame {}. studiomdl requires every frame, in order: bake the animation "
                             "and export it again.",
                             time, lastTime);
        }
        lastTime = time;
        frames.emplace_back();
        RT_CHECK(checkLimit(limits::studioSamples, frames.size() * nodes.bones.size(), lines.location()));
    }
}

void reportUnposedBones(const SmdNodes& nodes, const FrameRows& first, const SourceLocation& location,
                        Diagnostics& diagnostics) {
    std::vector<bool> isPosed(nodes.bones.size());
    for (const PoseRow& row : first) {
        isPosed[row.bone] = true;
    }
    std::vector<std::string> names;
    for (size_t bone = 0; bone < isPosed.size(); ++bone) {
        if (!isPosed[bone]) {
            names.push_back(nodes.bones[bone].name);
        }
    }
    if (!names.empty()) {
        diagnostics.push_back(makeWarning("smd.unposed-bone", location,
                                          "The first frame has no pose for {}. Such a bone gets the identity "
                                          "transform. Export the file again with every bone.",
                                          formatList(names)));
    }
}

}  // namespace

Result<BoneIndex> SmdNodes::findBoneById(int id, const SmdLines& lines) const {
    if (const auto found = boneOfId.find(id); found != boneOfId.end()) {
        return found->second;
    }
    return makeError("smd.unknown-bone", lines.location(),
                     "This line uses bone {}, but no node has that id. Export the file again.", id);
}

Result<SmdNodes> readSmdNodes(SmdLines& lines) {
    std::map<int, NodeRow> rows;
    while (true) {
        RT_TRY(const bool hasLine, lines.readNextLineInBlock("nodes"));
        if (!hasLine) {
            break;
        }
        RT_CHECK(addNodeRow(lines, rows));
    }
    if (rows.empty()) {
        return makeError("smd.no-bones", lines.location(),
                         "The 'nodes' block is empty, and an SMD needs a bone. Export the file again.");
    }
    return sortParentsFirst(rows);
}

Result<std::vector<StudioPose>> readSmdFrames(SmdLines& lines, const SmdNodes& nodes, StudioDetail detail,
                                              Diagnostics& diagnostics) {
    const SourceLocation start = lines.location();
    RT_TRY(const std::vector<FrameRows> frameRows, readFrameRows(lines, nodes, detail));
    if (frameRows.empty()) {
        return makeError("smd.no-frames", start,
                         "The 'skeleton' block has no frame, so the bones have no pose. Export the file again.");
    }
    reportUnposedBones(nodes, frameRows.front(), start, diagnostics);
    std::vector<StudioPose> frames;
    StudioPose pose(nodes.bones.size(), Isometry3d::Identity());
    for (const FrameRows& rows : frameRows) {
        for (const PoseRow& row : rows) {
            pose[row.bone].translation() = row.position;
            pose[row.bone].linear() = eulerToRotation(row.radians);
        }
        frames.push_back(pose);
    }
    return frames;
}

}  // namespace rigtailor::studio
