#include "core/formats/studio/SmdReader.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/studio/SmdTriangles.h"

namespace rigtailor::studio {
namespace {

/// The data accumulated from the blocks parsed so far.
struct SmdContents {
    SmdNodes nodes;
    std::vector<StudioPose> frames;
    bool hasTriangles = false;
    MaterialNames materials;
    MeshWelder welder;
    Diagnostics diagnostics;
};

Status checkSmdVersion(SmdLines& lines) {
    const int version = lines.readInt();
    RT_CHECK(lines.checkRow("'version 1'"));
    // Versions 2 and 3 only add material paths and further UV sets.
    if (version < 1 || version > 3) {
        return makeError("smd.version", lines.location(),
                         "SMD version {} is not supported. Export the file again as version 1.", version);
    }
    return {};
}

Status skipVertexAnimation(SmdLines& lines) {
    for (bool hasLine = true; hasLine;) {
        RT_TRY(hasLine, lines.readNextLineInBlock("vertexanimation"));
    }
    return {};
}

Status skipUnknownLine(const SmdLines& lines, SmdContents& contents) {
    const std::string_view line = lines.line();
    if (lines.isLastLine() && (contents.frames.empty() || startsWithIgnoringCase("triangles", line) ||
                               startsWithIgnoringCase("vertexanimation", line))) {
        return lines.makeTruncationError("in the middle of a line");
    }
    // A row outside a block indicates a missing or misspelled keyword; skipping it would discard the block.
    if (line.find_first_of("0123456789") == 0) {
        return makeError(
            "smd.block-order", lines.location(),
            "This row is outside any block. Check the 'nodes', 'skeleton', 'triangles' and 'end' lines above it.");
    }
    if (contents.diagnostics.empty() || contents.diagnostics.back().code != "smd.unknown-line") {
        contents.diagnostics.push_back(makeWarning("smd.unknown-line", lines.location(),
                                                   "'{}' is not part of the SMD format, and was skipped.",
                                                   line.substr(0, 40)));
    }
    return {};
}

Status readSmdBlock(SmdLines& lines, SmdContents& contents, StudioDetail detail, const JobControl& job) {
    const auto checkOrder = [&](bool isInOrder) -> Status {
        if (isInOrder) {
            return {};
        }
        return makeError("smd.block-order", lines.location(),
                         "This block is out of order. An SMD has one 'nodes' block, then one 'skeleton' block, then "
                         "one 'triangles' block. Export the file again.");
    };
    if (lines.consumeKeyword("version")) {
        return checkSmdVersion(lines);
    }
    if (lines.consumeKeyword("nodes")) {
        RT_CHECK(checkOrder(contents.nodes.bones.empty()));
        RT_TRY(contents.nodes, readSmdNodes(lines));
        return {};
    }
    if (lines.consumeKeyword("skeleton")) {
        RT_CHECK(checkOrder(!contents.nodes.bones.empty() && contents.frames.empty()));
        RT_TRY(contents.frames, readSmdFrames(lines, contents.nodes, detail, contents.diagnostics));
        return {};
    }
    if (lines.consumeKeyword("triangles")) {
        RT_CHECK(checkOrder(!contents.frames.empty() && !std::exchange(contents.hasTriangles, true)));
        return readSmdTriangles(lines, contents.nodes, contents.materials, contents.welder, job);
    }
    return lines.consumeKeyword("vertexanimation") ? skipVertexAnimation(lines) : skipUnknownLine(lines, contents);
}

}  // namespace

bool hasSmdHeader(std::string_view text) {
    SmdLines lines(text, {});
    if (lines.nextLine() && lines.consumeKeyword("version")) {
        lines.nextLine();
    }
    return lines.consumeKeyword("nodes");
}

Result<StudioModel> parseSmd(std::string_view text, const fs::path& file, StudioDetail detail, ReadContext& context) {
    SmdLines lines(text, file);
    SmdContents contents;
    while ((detail == StudioDetail::Full || contents.frames.empty()) && lines.nextLine()) {
        RT_CHECK(readSmdBlock(lines, contents, detail, context.job));
    }
    if (contents.frames.empty()) {
        const bool hasNodes = !contents.nodes.bones.empty();
        return lines.makeTruncationError(hasNodes ? "before its 'skeleton' block" : "before its 'nodes' block");
    }
    context.diagnostics.append_range(contents.diagnostics);
    context.diagnostics.append_range(lines.getWarnings());

    StudioModel model{.bones = std::move(contents.nodes.bones), .materials = contents.materials.names()};
    for (size_t bone = 0; bone < model.bones.size(); ++bone) {
        model.bones[bone].parentFromBone = contents.frames.front()[bone];
    }
    const std::string name = formatPath(file.stem());
    if (StudioMesh mesh = std::move(contents.welder).buildMesh(name); !mesh.indices.empty()) {
        model.meshes.push_back(std::move(mesh));
    }
    if (detail == StudioDetail::Full && (contents.frames.size() > 1 || model.meshes.empty())) {
        model.clips.push_back({.name = name, .frames = std::move(contents.frames)});
    }
    return model;
}

}  // namespace rigtailor::studio
