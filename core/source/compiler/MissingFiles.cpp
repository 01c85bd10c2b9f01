#include "core/source/compiler/MissingFiles.h"

#include "core/base/Text.h"

namespace rigtailor::source {
namespace {

std::vector<std::string> listMissingMeshes(const MeshSources& sources) {
    const auto formatName = [](const QcMesh* mesh) {
        return std::format("'{}'{}", mesh->file.literal, mesh->file.resolvedPath ? " (not an SMD or DMX)" : "");
    };
    return sources.missing | std::views::transform(formatName) | std::ranges::to<std::vector>();
}

}  // namespace

std::string formatMissingFiles(const QcDescription& qc, const MeshSources& sources) {
    const auto quoteName = [](const std::string& name) { return std::format("'{}'", name); };
    auto names = qc.script.missingIncludes | std::views::transform(quoteName) | std::ranges::to<std::vector>();
    names.append_range(listMissingMeshes(sources));
    return names.empty() ? "" : std::format(" Not found: {}.", formatList(names, 8));
}

void reportMissingMeshes(const MeshSources& sources, Diagnostics& diagnostics) {
    if (sources.missing.empty()) {
        return;
    }
    const bool isSingular = sources.missing.size() == 1;
    diagnostics.push_back(
        makeWarning("qc.missing-mesh", sources.missing.front()->file.location,
                    "{} not found: {}. The skeleton is known without {}, except for any bone that only {} would add. "
                    "studiomdl stops at a missing mesh, so correct the name or put {} back before compiling.",
                    isSingular ? "A mesh was" : std::format("{} meshes were", sources.missing.size()),
                    formatList(listMissingMeshes(sources)), isSingular ? "it" : "them", isSingular ? "it" : "they",
                    isSingular ? "it" : "them"));
}

Diagnostic makeNoSkeletonError(const QcDescription& qc, const MeshSources& sources) {
    const std::string missingText = formatMissingFiles(qc, sources);
    const SourceLocation location =
        sources.missing.empty() ? SourceLocation{qc.script.path()} : sources.missing.front()->file.location;
    if (qc.isLikelyGoldSrc) {
        return makeError("qc.goldsrc", {qc.script.path()},
                         "This QC is written for GoldSrc (Half-Life 1) or was decompiled from such "
                         "a model, and gives no skeleton.{} Open the QC of a Source model.",
                         missingText);
    }
    if (missingText.empty() && qc.bodyGroups.empty() && !qc.modelName.empty() &&
        !(qc.clips.empty() && qc.includedModels.empty())) {
        return makeError(
            "qc.no-skeleton", location,
            "The QC has animations but no mesh and no $definebone, so it has no skeleton to open. An "
            "animation library needs no trick: open the QC of a model that includes it. For a model, add its mesh.");
    }
    return makeError("qc.no-skeleton", location,
                     missingText.empty()
                         ? "The QC gives no skeleton: it has no $definebone, and names no mesh with bones. Add the "
                           "model's mesh with $body or $model, or open the QC that includes this file."
                         : std::format("The QC gives no skeleton: it has no $definebone, and none of its meshes could "
                                       "be read.{} Put the files where the QC expects them.",
                                       missingText));
}

}  // namespace rigtailor::source
