#include "core/formats/obj/ObjReader.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/common/Surface.h"
#include "core/formats/common/TextCursor.h"
#include "core/formats/common/VertexLines.h"
#include "core/formats/obj/ObjMaterials.h"

namespace rigtailor::obj {
namespace {

/// Names in the order of their first use.
struct NameList {
    std::vector<std::string> names;
    std::map<std::string, int> indices;

    int findOrAdd(const std::string& name) {
        const auto [entry, isNew] = indices.emplace(name, static_cast<int>(names.size()));
        if (isNew) {
            names.push_back(name);
        }
        return entry->second;
    }
};

/// The 1-based position, UV and normal indices of a face corner. An omitted index is 0.
using ObjCorner = std::array<int, 3>;

/// The faces of one object that use one material.
struct ObjFaces {
    std::vector<ObjCorner> corners;
    std::vector<std::uint32_t> cornerCounts;  ///< One per face.
};

/// All statements of one keyword: "v", "vt" or "vn".
struct ObjVectors {
    std::string_view keyword;
    std::vector<Vector3f> values;
};

class ObjParser {
public:
    explicit ObjParser(const fs::path& path) : m_location{path}, m_object(formatPath(path.stem())) {}

    Status read(std::string_view text, const JobControl& job) {
        std::string joined;
        for (formats::TextCursor lines(text); !lines.isAtEnd();) {
            m_location.line = lines.line();
            if (m_location.line % 4096 == 0) {
                RT_CHECK(job.reportProgress(0.3 - 0.3 * lines.rest().size() / text.size(), "Reading the file"));
            }
            std::string_view line = lines.readRestOfLine();
            for (joined.clear(); line.ends_with('\\') && !line.starts_with('#') && !lines.isAtEnd();
                 line = lines.readRestOfLine()) {
                joined.append(line).back() = ' ';
            }
            RT_CHECK(readLine(joined.empty() ? line : joined.append(line)));
        }
        if (m_faces.empty()) {
            return makeError("obj.no-faces", {m_location.file},
                             "The file has no faces: it is truncated, or contains only points and lines. Export it "
                             "again as a mesh.");
        }
        return {};
    }

    Result<NumberedObj> buildModel(ReadContext& context) && {
        RT_TRY(const auto materials, readObjMaterials(m_libraries.names, m_materials.names, m_location.file, context));
        NumberedObj obj{{.format = FileFormat::Obj}};
        formats::TextureSearch textures(m_location.file, {}, context);
        for (const formats::PhongMaterial& material : materials) {
            obj.model.materials.push_back(textures.convertMaterial(material));
        }
        obj.model.unreadFeatures = textures.unreadFeatures();
        obj.model.textures = std::move(textures).finish();
        for (int object = 0; object < std::ssize(m_objects.names); ++object) {
            RT_CHECK(context.job.reportProgress(0.3 + 0.7 * object / m_objects.names.size(), "Welding meshes"));
            formats::UnweldedSurface surface;
            for (auto entry = m_faces.lower_bound({object, -1}); entry != m_faces.end() && entry->first.first == object;
                 ++entry) {
                appendFaces(entry->second, entry->first.second, surface);
            }
            auto [mesh, pointOfVertex] = formats::weldSurface(std::move(surface));
            mesh.name = m_objects.names[object];
            obj.model.meshes.push_back(std::move(mesh));
            obj.pointOfVertex.push_back(std::move(pointOfVertex));
        }
        obj.points = std::move(m_vectors[0].values);
        return obj;
    }

private:
    void appendFaces(const ObjFaces& faces, int material, formats::UnweldedSurface& surface) const {
        const bool hasUvs = std::ranges::any_of(faces.corners, [](const ObjCorner& corner) { return corner[1] > 0; });
        surface.hasUvs |= hasUvs;
        const auto readCorner = [&](const ObjCorner& indices) {
            const auto getValue = [&](size_t attribute) -> Vector3f {
                return indices[attribute] > 0 ? m_vectors[attribute].values[indices[attribute] - 1] : Vector3f::Zero();
            };
            formats::SurfaceCorner corner{static_cast<std::uint32_t>(indices[0] - 1), getValue(0), getValue(2)};
            if (hasUvs) {
                corner.uv = formats::flipUv(getValue(1).head<2>());
            }
            if (corner.point < m_colors.size() && m_colors[corner.point]) {
                corner.color = *m_colors[corner.point];
                surface.hasColors = true;
            }
            return corner;
        };
        std::span remaining(faces.corners);
        for (const size_t cornerCount : faces.cornerCounts) {
            surface.addPolygon(remaining.first(cornerCount) | std::views::transform(readCorner), material);
            remaining = remaining.subspan(cornerCount);
        }
    }

    Diagnostic makeParseError(std::string_view cause) const {
        return makeError("obj.damaged", m_location, "{}. Fix this line, or export the file again.", cause);
    }

    Status readLine(std::string_view line) {
        const std::string keyword = toLowerCase(formats::takeToken(line));
        auto* const vectors = std::ranges::find(m_vectors, keyword, &ObjVectors::keyword);
        if (vectors != m_vectors.end()) {
            return readVector(line.substr(0, line.find('#')), *vectors);
        }
        if (keyword == "f") {
            return readFace(line.substr(0, line.find('#')));
        }
        const std::string name(trimWhitespace(line));
        if ((keyword == "o" || keyword == "g") && !name.empty()) {
            m_object = name;
        } else if (keyword == "usemtl") {
            m_material = name;
        } else if (keyword == "mtllib" && !name.empty()) {
            return checkLimit(limits::importedObjects, m_libraries.findOrAdd(name) + 1, m_location);
        }
        m_current = nullptr;
        return {};
    }

    Status readVector(std::string_view line, ObjVectors& vectors) {
        std::array<double, 7> values{};
        size_t count = 0;
        for (std::string_view token; count < values.size() && !(token = formats::takeToken(line)).empty();) {
            const std::optional<double> value = parseNumber(token);
            const bool isUsable = value && std::abs(*value) < 1e12;
            // Exporters write "nan" for the normal or UV of a degenerate face.
            if (!isUsable && (vectors.keyword == "v" || token.contains(','))) {
                return makeParseError(
                    std::format("Found {} where a number such as 1.5 should be", formats::quoteExcerpt(token)));
            }
            values[count++] = isUsable && std::abs(*value) >= 1e-20 ? *value : 0;
        }
        if (count < (vectors.keyword == "vt" ? 1U : 3U)) {
            return makeParseError(
                std::format("This '{}' line has only {}", vectors.keyword, formatCount(count, "number")));
        }
        vectors.values.emplace_back(Eigen::Vector3d(values.data()).cast<float>());
        if (vectors.keyword == "v" && count >= 6) {
            const Eigen::Vector3d color(&values[3]);
            const double colorRange = color.maxCoeff() > 1.5 ? 255 : 1;
            m_colors.resize(vectors.values.size());
            m_colors.back() = formats::convertSrgbToLinear((color / colorRange).cast<float>().homogeneous());
        }
        return checkLimit(limits::vertices, vectors.values.size(), m_location);
    }

    /// Parses a `token` such as "1/2/3", and resolves negative indices.
    Result<ObjCorner> parseCornerIndices(std::string_view token) const {
        ObjCorner indices{};
        std::string_view rest = token;
        for (size_t attribute = 0; attribute < indices.size() && !rest.empty(); ++attribute) {
            const std::string_view text = rest.substr(0, rest.find('/'));
            rest.remove_prefix(std::min(text.size() + 1, rest.size()));
            const auto count = static_cast<int>(m_vectors[attribute].values.size());
            if (attribute > 0 && (text.empty() || count == 0)) {
                continue;
            }
            const int index = parseInteger(text).value_or(0);
            if (index == 0 || index > count || index < -count) {
                return makeParseError(std::format("The corner {} does not name one of the {} '{}' lines before it",
                                                  formats::quoteExcerpt(token), count, m_vectors[attribute].keyword));
            }
            indices[attribute] = index > 0 ? index : count + 1 + index;
        }
        return indices;
    }

    Status readFace(std::string_view line) {
        if (m_current == nullptr) {
            m_current =
                &m_faces[{m_objects.findOrAdd(m_object), m_material.empty() ? -1 : m_materials.findOrAdd(m_material)}];
            RT_CHECK(checkLimit(limits::importedObjects, m_faces.size(), m_location));
        }
        m_corners.clear();
        for (std::string_view token = formats::takeToken(line); !token.empty(); token = formats::takeToken(line)) {
            RT_TRY(m_corners.emplace_back(), parseCornerIndices(token));
        }
        const auto getLayout = [](const ObjCorner& corner) { return std::pair(corner[1] > 0, corner[2] > 0); };
        const bool isMixed = std::ranges::adjacent_find(m_corners, std::not_equal_to(), getLayout) != m_corners.end();
        if (m_corners.size() < 3 || isMixed) {
            return makeParseError("This face is incomplete");
        }
        RT_CHECK(checkLimit(limits::polygonCorners, m_corners.size(), m_location));
        m_cornerCount += m_corners.size();  // Each corner is a vertex until welding.
        RT_CHECK(checkLimit(limits::vertices, m_cornerCount, m_location));
        m_current->corners.append_range(m_corners);
        m_current->cornerCounts.push_back(static_cast<std::uint32_t>(m_corners.size()));
        return {};
    }

    SourceLocation m_location;
    std::string m_object;
    std::string m_material;
    NameList m_objects;
    NameList m_materials;
    NameList m_libraries;
    std::array<ObjVectors, 3> m_vectors{{{"v"}, {"vt"}, {"vn"}}};
    std::vector<std::optional<Vector4f>> m_colors;    ///< Linear RGBA by point, up to the last point that has a color.
    std::map<std::pair<int, int>, ObjFaces> m_faces;  ///< Keyed by object and material index.
    ObjFaces* m_current = nullptr;
    std::uint64_t m_cornerCount = 0;
    std::vector<ObjCorner> m_corners;
};

}  // namespace

bool hasObjHeader(std::string_view text) {
    std::string_view line = formats::findFirstStatement(text);
    const std::string_view keyword = formats::takeToken(line);
    return keyword == "mtllib" || (keyword == "v" && parseNumber(formats::takeToken(line)));
}

Result<NumberedObj> readNumberedObj(std::string_view text, const fs::path& path, ReadContext& context) {
    RT_CHECK(formats::checkVertexLines(text, [](std::string_view line) { return line.starts_with("v "); }, {path}));
    ObjParser parser(path);
    RT_CHECK(parser.read(text, context.job));
    return std::move(parser).buildModel(context);
}

Result<Model> readObj(std::string_view text, const fs::path& path, ReadContext& context) {
    RT_TRY(NumberedObj obj, readNumberedObj(text, path, context));
    return std::move(obj.model);
}

}  // namespace rigtailor::obj
