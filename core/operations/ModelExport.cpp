#include "core/operations/ModelExport.h"

#include "core/assets/ExportLoss.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/fbx_writer/FbxWriter.h"
#include "core/operations/ExportPreparation.h"
#include "core/operations/OutputFiles.h"

namespace rigtailor::operations {
namespace {

FileFormat getOutputFormat(std::string_view extension) {
    using enum FileFormat;
    return extension == ".vrm"   ? Vrm
           : extension == ".fbx" ? Fbx
           : extension == ".bvh" ? Bvh
           : extension == ".smd" ? Smd
                                 : Gltf;
}

Status checkPresetExtension(const ExportOptions& options, const fs::path& output) {
    const std::string extension = getLowerExtension(output);
    if (!options.preset || getPresetExtension(*options.preset) == (extension == ".gltf" ? ".glb" : extension)) {
        return {};
    }
    return makeError("export.preset-extension", {output},
                     "The selected 'preset' writes {} files, not '{}'. Change the extension, or omit the preset.",
                     getPresetExtension(*options.preset), formatPath(output.filename()));
}

}  // namespace

Status requireModelExtension(const fs::path& output, std::string code) {
    return requireExtension(output, std::move(code), {".glb", ".gltf", ".vrm", ".fbx", ".bvh", ".smd"});
}

Result<FilePlan> planModelExport(Context& context, const Model& model, const ProjectModel& settings,
                                 const fs::path& output, const ExportOptions& options) {
    RT_CHECK(requireModelExtension(output, "file.unknown-format"));
    RT_CHECK(checkPresetExtension(options, output));
    const FileFormat format = getOutputFormat(getLowerExtension(output));
    ExportModel prepared(model);
    WriteReport report;
    if (format == FileFormat::Vrm) {
        RT_CHECK(prepareAvatar(prepared, settings.map, report));
    } else if (options.preset == ExportPreset::Unreal) {
        RT_CHECK(prepareForUnreal(prepared, report.diagnostics));
    }
    const FeatureCounts excluded = selectExportContent(prepared, settings.bodyGroupSelection, format, options);
    if (format == FileFormat::Smd && excluded.contains("clip")) {
        report.diagnostics.push_back(
            makeInfo("convert.clips-left-out", {output},
                     "An SMD contains either meshes or one clip, so {} omitted. Export each clip "
                     "to a separate SMD by selecting that clip (command line: --clip).",
                     formatCount(excluded.at("clip"), "clip was", "clips were")));
    }
    RT_TRY(FilePlan plan, planModelFile(prepared.get(), output, report));
    if (options.preset == ExportPreset::Unity) {
        plan.append_range(fbx::planTextureFiles(prepared.get(), output));
    }
    addFeatureCounts(report.dropped, excluded);
    if (const auto asset = context.assets.find(settings.path); asset && !context.dropped) {
        const size_t count =
            std::ranges::count(asset->editStatuses, editing::EditState::NotApplicable, &editing::EditStatus::state);
        addFeatureCounts(report.dropped, {{"inapplicable edit", count}});
    }
    addFeatureCounts(report.dropped, countUnsupportedFeatures(prepared.get(), format));
    checkLicense(model.metadata, settings.path, report.diagnostics);
    // An operation that writes one file per clip would repeat each diagnostic.
    for (Diagnostic& diagnostic : report.diagnostics) {
        if (!std::ranges::contains(context.diagnostics, diagnostic.message, &Diagnostic::message)) {
            context.diagnostics.push_back(std::move(diagnostic));
        }
    }
    reportDroppedFeatures(context, report.dropped, output);
    return plan;
}

void reportDroppedFeatures(Context& context, const FeatureCounts& features, const fs::path& output) {
    FeatureCounts& dropped = context.dropped ? *context.dropped : context.dropped.emplace();
    addFeatureCounts(dropped, features);
    if (features.empty()) {
        return;
    }
    std::vector<std::string> entries;
    for (const auto& [feature, count] : dropped) {
        entries.push_back(std::format("{} ({})", feature, count));
    }
    std::erase_if(context.diagnostics, [](const Diagnostic& each) { return each.code == "export.dropped"; });
    context.diagnostics.push_back(makeWarning(
        "export.dropped", {output},
        "Not written: {}. Keep the original file, or export to a format that supports these.{}",
        joinText(entries, ", "), hasOmittedMeshes(dropped) ? " To write every mesh, pass --all-meshes." : ""));
}

bool hasOmittedMeshes(const FeatureCounts& dropped) {
    return dropped.contains("hidden mesh") || dropped.contains("unselected submodel mesh");
}

void checkLicense(const ModelMetadata& metadata, const fs::path& modelFile, Diagnostics& diagnostics) {
    if (metadata.forbidsRedistribution || metadata.forbidsModification) {
        const char* restriction = !metadata.forbidsModification    ? "redistribution"
                                  : metadata.forbidsRedistribution ? "redistribution and modification"
                                                                   : "modification";
        diagnostics.push_back(makeWarning(
            "model.license-restricted", {modelFile},
            "The model's license forbids {}. Get its author's permission before you use or share the result.",
            restriction));
    }
}

}  // namespace rigtailor::operations
