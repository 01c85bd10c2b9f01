#include "core/formats/mhclo/MhcloText.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/common/TextCursor.h"
#include "core/formats/common/VertexLines.h"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace rigtailor::mhclo {
namespace {

using namespace formats;

constexpr float metersPerDecimeter = 0.1F;

bool startsWithNumber(std::string_view line) {
    return (line[0] >= '0' && line[0] <= '9') || line[0] == '-' || line[0] == '+';
}

class MhcloParser {
public:
    explicit MhcloParser(const fs::path& path) : m_location{path} {}

    Result<MhcloText> parse(std::string_view text, Diagnostics& diagnostics) {
        for (TextCursor lines(text); !lines.isAtEnd();) {
            m_location.line = lines.line();
            const std::string_view line = lines.readRestOfLine();
            m_isLineUnterminated = lines.rest().empty();
            if (!line.starts_with('#') && !line.starts_with("//")) {
                RT_CHECK(readLine(line));
            }
        }
        m_location.line = 0;
        if (m_file.objFile.empty() || m_file.rows.empty()) {
            return makeParseError(m_file.objFile.empty() ? "The file has no 'obj_file' line"
                                                         : "The file has no rows after a 'verts 0' line");
        }
        if (m_shearLine > 0 &&
            std::ranges::none_of(m_file.scaleReferences, &std::optional<ScaleReference>::has_value)) {
            diagnostics.push_back(makeWarning("mhclo.shear", {m_location.file, m_shearLine},
                                              "Shear lines are not read, so offsets keep their size on another "
                                              "body. Give x_scale, y_scale and z_scale instead."));
        }
        return std::move(m_file);
    }

private:
    enum class RowKind { Unexpected, Anchors, Hidden, Ignored };

    Diagnostic makeParseError(std::string_view cause) const {
        return makeError("mhclo.damaged", m_location, "{}. Fix the file, or make it again with MakeClothes.", cause);
    }

    Status readLine(std::string_view line) {
        std::string_view rest = line;
        const std::string keyword = toLowerCase(takeToken(rest));
        if (startsWithNumber(line)) {
            return readNumbers(line.substr(0, line.find('#')));
        }
        if (keyword == "name") {
            m_file.name = trimWhitespace(rest);
        } else if (keyword == "obj_file") {
            m_file.objFile = trimWhitespace(rest);
        } else if (keyword == "verts") {
            m_rowKind = RowKind::Anchors;
        } else if (keyword == "delete_verts") {
            m_rowKind = RowKind::Hidden;
            return readHiddenVertices(rest.substr(0, rest.find('#')));
        } else if (keyword == "weights") {
            m_rowKind = RowKind::Ignored;
        } else if (keyword == "x_scale" || keyword == "y_scale" || keyword == "z_scale") {
            return readScaleReference(rest, m_file.scaleReferences[keyword[0] - 'x']);
        } else if (keyword.contains("shear_")) {
            m_shearLine = m_location.line;
        } else if (keyword == "basemesh" && !equalsIgnoringCase(takeToken(rest), "hm08")) {
            return makeError("mhclo.other-base-mesh", m_location,
                             "This garment was not made for MakeHuman's base mesh hm08, the only one that "
                             "RigTailor knows. Make it again on that mesh, or fit its OBJ.");
        }
        return {};
    }

    Status readNumbers(std::string_view line) {
        if (m_rowKind == RowKind::Unexpected) {
            return makeParseError("These numbers come before the 'verts 0' line");
        }
        if (m_rowKind == RowKind::Anchors) {
            return readRow(line);
        }
        return m_rowKind == RowKind::Hidden ? readHiddenVertices(line) : Status();
    }

    Result<std::uint32_t> parseVertexIndex(std::string_view token) const {
        const int index = parseInteger(token).value_or(-1);
        if (index < 0 || index >= static_cast<int>(makeHumanPointCount)) {
            return makeParseError(std::format("Found {} where a body vertex from 0 to {} should be",
                                              quoteExcerpt(token), makeHumanPointCount - 1));
        }
        return static_cast<std::uint32_t>(index);
    }

    Result<float> parseValue(std::string_view token) const {
        const std::optional<double> value = parseNumber(token);
        if (!value || std::abs(*value) > 1e4) {
            return makeParseError(std::format("Found {} where a number such as 0.25 should be", quoteExcerpt(token)));
        }
        return static_cast<float>(*value);
    }

    Status readScaleReference(std::string_view rest, std::optional<ScaleReference>& reference) const {
        RT_TRY(const std::uint32_t from, parseVertexIndex(takeToken(rest)));
        RT_TRY(const std::uint32_t to, parseVertexIndex(takeToken(rest)));
        RT_TRY(const float decimeters, parseValue(takeToken(rest)));
        if (decimeters < 1e-4F) {
            return makeParseError("A scale's distance must be above 0");
        }
        reference = ScaleReference{from, to, decimeters * metersPerDecimeter};
        return {};
    }

    Status readRow(std::string_view line) {
        std::array<std::string_view, 9> tokens;
        size_t count = 0;
        for (std::string_view token = takeToken(line); !token.empty(); token = takeToken(line)) {
            tokens[std::min(count++, tokens.size() - 1)] = token;
        }
        if (count != 1 && count != 6 && count != 9) {
            return makeParseError(std::format("A row has 1, 6 or 9 numbers, but this one has {}", count));
        }
        // A truncated long row could be mistaken for a valid short row.
        if (m_isLineUnterminated && count < m_lastRowLength) {
            return makeParseError("The file ends in the middle of this row");
        }
        m_lastRowLength = count;
        SurfaceAnchor& row = m_file.rows.emplace_back();
        for (size_t axis = 0; axis < 3; ++axis) {
            RT_TRY(row.corners[axis], parseVertexIndex(tokens[count == 1 ? 0 : axis]));
            if (count > 1) {
                RT_TRY(row.barycentrics[axis], parseValue(tokens[3 + axis]));
            }
            if (count > 6) {
                RT_TRY(row.offsetInModel[axis], parseValue(tokens[6 + axis]));
            }
        }
        row.offsetInModel *= metersPerDecimeter;
        if (std::abs(row.barycentrics.sum() - 1) > 0.05F) {
            return makeParseError(
                std::format("This row's three weights add up to {}, not 1", formatFixed(row.barycentrics.sum(), 3)));
        }
        return {};
    }

    /// Parses the hidden vertex indices in `line`: "4 7 - 9" denotes 4, 7, 8 and 9.
    Status readHiddenVertices(std::string_view line) {
        for (TextCursor tokens(line); !tokens.isAtEnd();) {
            RT_TRY(const std::uint32_t first, parseVertexIndex(tokens.readToken("-")));
            RT_TRY(const auto last, tokens.accept('-') ? parseVertexIndex(tokens.readToken("-")) : first);
            if (last < first) {
                return makeParseError(std::format("The range {} - {} is descending", first, last));
            }
            std::fill(m_file.isHidden.begin() + first, m_file.isHidden.begin() + last + 1, true);
        }
        return {};
    }

    SourceLocation m_location;
    MhcloText m_file{.isHidden = std::vector<bool>(makeHumanPointCount)};
    RowKind m_rowKind = RowKind::Unexpected;
    size_t m_lastRowLength = 0;
    bool m_isLineUnterminated = false;
    int m_shearLine = 0;
};

}  // namespace

Result<MhcloText> parseMhclo(std::string_view text, const fs::path& path, Diagnostics& diagnostics) {
    RT_CHECK(checkVertexLines(text, startsWithNumber, {path}));
    return MhcloParser(path).parse(text, diagnostics);
}

}  // namespace rigtailor::mhclo
