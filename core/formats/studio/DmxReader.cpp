#include "core/formats/studio/DmxReader.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/studio/DmxClips.h"
#include "core/formats/studio/DmxMesh.h"
#include "core/formats/studio/StudioFlexes.h"
#include "core/formats/studio/StudioLimits.h"

#include <ranges>

namespace rigtailor::studio {
namespace {

/// The header is `<!-- dmx encoding NAME VERSION format NAME VERSION -->`.
Status parseDmxElements(std::string& bytes, DmxDocument& document) {
    constexpr std::string_view headerEnd = "-->";
    const std::string_view head = std::string_view(bytes).substr(0, 256);
    const size_t length = head.find(headerEnd);
    if (length == std::string_view::npos) {
        return document.makeParseError("The header line is unterminated", 1);
    }
    std::vector<std::string_view> tokens = split(trimWhitespace(head.substr(0, length)), ' ');
    std::erase(tokens, "");
    tokens.resize(5);
    const std::string_view encoding = tokens[3];
    const int version = parseInteger(tokens[4]).value_or(0);
    if (encoding.starts_with("keyvalues2")) {
        return parseTextDmx(bytes, length + headerEnd.size(), document);
    }
    if (encoding == "binary" && version >= 1 && version <= 5) {
        return parseBinaryDmx(bytes, length + headerEnd.size(), version, document);
    }
    return makeError("dmx.encoding", {document.file},
                     "The DMX encoding '{} {}' is not supported{}. Export the file as binary 2 to "
                     "5, or as keyvalues2 text.",
                     encoding, tokens[4], version == 9 ? "; it is Source 2's" : "");
}

/// Checks the total corner count of `document`. Meshes may share face sets, so the file size does not bound it.
Status checkCornerCount(const DmxDocument& document, const DmxSkeleton& skeleton) {
    std::uint64_t cornerCount = 0;
    for (const DmxShape& shape : skeleton.shapes) {
        for (const DmxElement* faceSet : document.getChildren(shape.mesh, "faceSets")) {
            cornerCount += 1 + (faceSet == nullptr ? 0 : faceSet->findAttribute({"faces"}).numbers.size());
        }
        RT_CHECK(checkLimit(limits::vertices, cornerCount, {document.file}));
    }
    return {};
}

}  // namespace

bool hasDmxHeader(std::string_view bytes) {
    return startsWithIgnoringCase(trimWhitespace(bytes), "<!-- dmx");
}

Result<StudioModel> parseDmx(std::string bytes, const fs::path& file, StudioDetail detail, ReadContext& context) {
    DmxDocument document{file};
    RT_CHECK(parseDmxElements(bytes, document));
    RT_TRY(const DmxSkeleton skeleton, readDmxSkeleton(document));
    StudioModel model{.bones = skeleton.bones, .isYUp = skeleton.isYUp};
    if (detail == StudioDetail::Skeleton) {
        return model;
    }
    RT_CHECK(checkCornerCount(document, skeleton));
    MaterialNames materials;
    DmxFlexes flexes(document);
    for (const auto& [index, shape] : std::views::enumerate(skeleton.shapes)) {
        RT_CHECK(context.job.reportProgress(1.0 * index / skeleton.shapes.size(), "Reading meshes"));
        RT_TRY(StudioMesh mesh, readDmxMesh(document, skeleton, shape, materials, flexes, context.diagnostics));
        if (!mesh.indices.empty()) {
            model.meshes.push_back(std::move(mesh));
        }
    }
    limitFlexes(model, {file}, context.diagnostics);
    model.materials = materials.names();
    model.attachments = skeleton.attachments;
    RT_TRY(model.clips, readDmxClips(document, skeleton));
    return model;
}

}  // namespace rigtailor::studio
