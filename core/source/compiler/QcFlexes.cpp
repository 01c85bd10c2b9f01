#include "core/source/compiler/QcFlexes.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/studio/StudioFlexes.h"
#include "core/formats/studio/StudioLimits.h"
#include "core/math/SmoothStep.h"
#include "core/source/compiler/VtaMatching.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

using namespace studio;

float computeSplitWeight(float x, double split) {
    return split == 0 ? 1 : static_cast<float>(smoothStep((split - x) / (2 * split)));
}

/// Maps the points of one VTA to the vertices of one mesh.
class VtaBinding {
public:
    /// Only third-party compilers apply `$scale` to a VTA, so the better match of 1 and `meshScale` is used.
    VtaBinding(const VtaFrames& frames, StudioMesh& mesh, float meshScale)
        : m_frames(frames), m_mesh(mesh), m_rest(frames.at(0)), m_match(matchVtaPoints(m_rest, 1, mesh)) {
        if (meshScale != 1) {
            if (VtaMatch scaled = matchVtaPoints(m_rest, meshScale, mesh); scaled.exactCount > m_match.exactCount) {
                m_match = std::move(scaled);
                m_scale = meshScale;
            }
        }
    }

    /// Applies `frame` to the mesh, and makes it the base for flex deltas.
    void setRestFrame(int frame) {
        for (const VtaVertex& vtaVertex : getFrameVertices(frame)) {
            m_rest[vtaVertex.point] = vtaVertex;
            for (const std::uint32_t vertex : m_match.verticesByPoint[vtaVertex.point]) {
                m_mesh.positions[vertex] = vtaVertex.position * m_scale;
                m_mesh.normals[vertex] = vtaVertex.normal;
            }
        }
    }

    StudioFlex buildFlex(const QcFlexLine& line) const {
        StudioFlex flex{line.name};
        std::vector<bool> isVisited(m_rest.size());
        for (const auto& [point, position, normal] : getFrameVertices(line.frame)) {
            if (isVisited[point]) {
                continue;
            }
            isVisited[point] = true;
            for (const std::uint32_t vertex : m_match.verticesByPoint[point]) {
                addFlexDelta(flex,
                             {vertex, (position - m_rest[point].position) * m_scale, normal - m_rest[point].normal},
                             computeSplitWeight(position.x() * m_scale, line.split));
            }
        }
        return flex;
    }

    bool hasExactMatch() const { return m_match.exactCount > 0; }

private:
    /// Returns an empty span for frame 0, which is the base shape, and for a missing `frame`.
    std::span<const VtaVertex> getFrameVertices(int frame) const {
        const auto found = m_frames.find(frame);
        return frame == 0 || found == m_frames.end() ? std::span<const VtaVertex>() : found->second;
    }

    const VtaFrames& m_frames;
    StudioMesh& m_mesh;
    std::vector<VtaVertex> m_rest;
    VtaMatch m_match;
    float m_scale = 1;
};

void reportMissingFrames(const QcFlexFile& file, const VtaFrames& frames, const SourceLocation& location,
                         Diagnostics& diagnostics) {
    std::vector<std::string> names;
    for (const QcFlexLine& line : file.flexes) {
        if (!frames.contains(line.frame)) {
            names.push_back(std::format("'{}' (frame {})", line.name, line.frame));
        }
    }
    if (!names.empty()) {
        diagnostics.push_back(makeWarning(
            "qc.unread-flexes", location,
            "'{}' ends at frame {}, and does not contain {}. Correct the frame numbers, or export it again.",
            file.token->text, frames.rbegin()->first, formatList(names)));
    }
}

Status addFlexFile(const QcFlexFile& file, const fs::path& directory, const SourceLocation& location,
                   MeshSource& source, VtaFlexLines& addedLines, ReadContext& context) {
    fs::path path = toAbsolutePath(directory / parseFileReference(file.token->text));
    if (getLowerExtension(path) != ".vta") {
        path += ".vta";
    }
    const std::optional<fs::path> found = context.files.findFile(path);
    if (!found) {
        return makeError("file.missing", location, "'{}' was not found. Restore it to load them.",
                         formatPath(path.filename()));
    }
    RT_TRY(const VtaFrames frames, readVta(*found, context));
    reportMissingFrames(file, frames, location, context.diagnostics);
    bool isMatched = false;
    for (StudioMesh& mesh : source.model.meshes) {
        const size_t pointCount = std::max(mesh.positions.size(), frames.at(0).size() / 8);
        RT_CHECK(checkLimit(limits::flexOffsets, (mesh.flexes.size() + file.flexes.size()) * pointCount, location));
        VtaBinding binding(frames, mesh, static_cast<float>(source.mesh->file.scale));
        if (binding.hasExactMatch()) {
            isMatched = true;
            binding.setRestFrame(file.restFrame);
            std::vector<StudioFlex> flexes;
            for (const QcFlexLine& line : file.flexes) {
                if (StudioFlex flex = binding.buildFlex(line); !flex.deltas.empty()) {
                    flexes.push_back(std::move(flex));
                    addedLines[&mesh].push_back(line);
                }
            }
            addFlexes(mesh, std::move(flexes));
        }
    }
    if (!isMatched) {
        return makeError("vta.other-mesh", location, "No point of '{}' lies on '{}'. Export the two together.",
                         file.token->text, source.mesh->file.literal);
    }
    return {};
}

}  // namespace

MeshSource* findModelSource(const QcDescription& qc, const qc::QcCommand& model, MeshSources& sources) {
    if ((model.name != "$model" && model.name != "$nekomodel") || model.tokens.size() <= 3) {
        return nullptr;
    }
    const qc::QcToken& token = model.tokens[2];
    for (const QcMesh* mesh : qc.listMeshes()) {
        if (mesh->file.span.overlaps(token.span) && mesh->file.literal == token.text) {
            const auto source = std::ranges::find_if(sources.loaded, [&](const MeshSource& candidate) {
                return candidate.mesh->file.resolvedPath == mesh->file.resolvedPath;
            });
            return source == sources.loaded.end() ? nullptr : &*source;
        }
    }
    return nullptr;
}

Result<VtaFlexLines> addQcFlexes(const QcDescription& qc, MeshSources& sources, ReadContext& context) {
    VtaFlexLines addedLines;
    const auto addWarning = [&](const Diagnostic& error) {
        context.diagnostics.push_back(
            makeWarning("qc.unread-flexes", error.location, "Flexes were skipped. " + error.message));
    };
    for (const auto& [index, command] : std::views::enumerate(qc.script.commands)) {
        MeshSource* source = findModelSource(qc, command, sources);
        if (source == nullptr) {
            continue;
        }
        const Result<std::vector<QcFlexFile>> files = readFlexLines(qc.script, command);
        if (!files) {
            addWarning(files.error());
            continue;
        }
        for (const QcFlexFile& file : *files) {
            const Status status = addFlexFile(file, qc.getStateBefore(index).directories.back(),
                                              qc.script.getLocation(*file.token), *source, addedLines, context);
            RT_CHECK(context.job.reportProgress(1, "Reading flexes"));
            if (!status) {
                addWarning(status.error());
            }
        }
    }
    return addedLines;
}

}  // namespace rigtailor::source
