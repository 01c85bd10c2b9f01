#include "core/formats/studio/SmdTriangles.h"

#include "core/formats/studio/StudioLimits.h"

namespace rigtailor::studio {
namespace {

/// Parses rows into vertices. Each vertex row repeats verbatim about six times, so rows are cached by their text.
class CornerReader {
public:
    CornerReader(SmdLines& lines, const SmdNodes& nodes, MeshWelder& welder)
        : m_lines(lines), m_nodes(nodes), m_welder(welder),
          m_cache(lines.getUnreadByteCount() / textBytesPerCacheSlot + 1) {}

    Result<std::uint32_t> readVertex() {
        CachedRow& cached = m_cache[std::hash<std::string_view>()(m_lines.line()) % m_cache.size()];
        if (cached.text != m_lines.line()) {
            RT_CHECK(parseLine());
            cached = {m_lines.line(), m_welder.addVertex(m_vertex)};
        }
        return cached.vertex;
    }

private:
    struct CachedRow {
        std::string_view text;
        std::uint32_t vertex = 0;
    };
    /// Yields about three cache slots per vertex, using a tenth of the text size.
    static constexpr size_t textBytesPerCacheSlot = 256;

    Status parseLine() {
        const int ownerId = m_lines.readInt();
        for (float& value : m_vertex.position) {
            value = static_cast<float>(m_lines.readNumber());
        }
        for (float& value : m_vertex.normal) {
            value = static_cast<float>(m_lines.readNormalComponent());
        }
        for (float& value : m_vertex.uv) {
            value = static_cast<float>(m_lines.readNumber());
        }
        const auto influenceCount = static_cast<std::uint32_t>(m_lines.hasToken() ? m_lines.readInt() : 0);
        if (influenceCount > limits::influencesPerVertex.maximum) {
            return checkLimit(limits::influencesPerVertex, influenceCount, m_lines.location());
        }
        m_vertex.influences.assign(std::max(influenceCount, 1U), {ownerId, 1});
        for (BoneWeight& influence : std::span(m_vertex.influences).first(influenceCount)) {
            influence.bone = m_lines.readInt();
            influence.weight = static_cast<float>(m_lines.readNumber());
        }
        RT_CHECK(m_lines.checkRow("a triangle's corner: a bone's id, a position, a normal, a UV and, if it has links, "
                                  "their count and as many pairs of bone and weight"));
        for (BoneWeight& influence : m_vertex.influences) {
            RT_TRY(influence.bone, m_nodes.findBoneById(influence.bone, m_lines));
        }
        return {};
    }

    SmdLines& m_lines;
    const SmdNodes& m_nodes;
    MeshWelder& m_welder;
    StudioVertex m_vertex;
    std::vector<CachedRow> m_cache;
};

/// Returns whether `line` has at least nine numbers and nothing else, so cannot be a material name.
bool isCornerRow(std::string_view line) {
    if (line.find_first_not_of("0123456789+-.,eE \t") != std::string_view::npos) {
        return false;
    }
    SmdLines tokens(line, {});
    tokens.nextLine();
    for (int index = 0; index < 9; ++index) {
        tokens.readNumber();
    }
    return tokens.checkRow("").has_value();
}

std::string_view stripQuotes(std::string_view name) {
    return name.size() >= 2 && name.starts_with('"') && name.ends_with('"') ? name.substr(1, name.size() - 2) : name;
}

/// Checks the row count of `lines` before the slower welding. Skipped if the file is too small to exceed the limit.
Status checkCornerRows(const SmdLines& lines) {
    constexpr std::string_view shortestRow = "0 0 0 0 0 0 0 0 0";
    if (lines.getUnreadByteCount() <= shortestRow.size() * limits::vertices.maximum) {
        return {};
    }
    std::uint64_t count = 0;
    for (SmdLines lookahead = lines; lookahead.nextLine() && !lookahead.consumeKeyword("end");) {
        const std::string_view row = lookahead.line();
        count += row.size() >= shortestRow.size() && row[0] >= '0' && row[0] <= '9' ? 1 : 0;
    }
    return checkLimit(limits::vertices, count, lines.location());
}

Diagnostic makeTriangleError(const SmdLines& lines) {
    return makeError("smd.bad-triangle", lines.location(),
                     "A line is missing or extra here: a triangle is a material's name and three corners. "
                     "Export the file again.");
}

}  // namespace

Status readSmdTriangles(SmdLines& lines, const SmdNodes& nodes, MaterialNames& materials, MeshWelder& welder,
                        const JobControl& job) {
    RT_CHECK(checkCornerRows(lines));
    CornerReader reader(lines, nodes, welder);
    std::string_view materialLine;
    int material = -1;
    for (size_t triangle = 0;; ++triangle) {
        if (triangle % 8192 == 0) {
            RT_CHECK(job.reportProgress(lines.getProgress(), "Reading triangles"));
        }
        RT_TRY(const bool hasTriangle, lines.readNextLineInBlock("triangles", true));
        if (!hasTriangle) {
            return {};
        }
        bool isAtCorner = false;
        if (lines.line() != materialLine) {
            // Some exporters leave the line blank for a face without a material.
            isAtCorner = isCornerRow(lines.line());
            if (isAtCorner && !lines.isAfterBlankLine()) {
                return makeTriangleError(lines);
            }
            materialLine = isAtCorner ? "" : lines.line();
            material = materials.getOrAddIndex(stripQuotes(materialLine));
        }
        std::array<std::uint32_t, 3> corners{};
        for (std::uint32_t& corner : corners) {
            if (!std::exchange(isAtCorner, false)) {
                RT_TRY(const bool hasCorner, lines.readNextLineInBlock("triangles"));
                if (!hasCorner) {
                    return makeTriangleError(lines);
                }
            }
            RT_TRY(corner, reader.readVertex());
        }
        welder.addTriangle(material, corners);
    }
}

}  // namespace rigtailor::studio
