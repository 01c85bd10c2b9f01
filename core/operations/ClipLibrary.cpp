#include "core/operations/ClipLibrary.h"

#include "core/base/Paths.h"
#include "core/base/PortableNames.h"
#include "core/base/Text.h"

namespace rigtailor::operations {
namespace {

/// Returns a file name that is valid on Windows, on Linux and in a QC string, and is not in `usedNames`.
std::string makeClipFileName(std::string_view clipName, std::set<std::string>& usedNames) {
    constexpr size_t maxByteCount = 100;
    std::string stem = toValidUtf8(clipName.substr(0, maxByteCount));
    std::ranges::replace_if(
        stem,
        [](char character) {
            return static_cast<unsigned char>(character) <= ' ' ||
                   std::string_view(R"(<>:"/\|?*.$;)").contains(character);
        },
        '_');
    if (stem.empty() || isDeviceName(stem)) {
        stem += "_clip";
    }
    std::string name = stem;
    for (int number = 2; !usedNames.insert(toLowerCase(name)).second; ++number) {
        name = std::format("{}_{}", stem, number);
    }
    return name + ".smd";
}

Result<FilePlan> planAnimationSmds(Context& context, const Model& model, const ProjectModel& settings,
                                   std::vector<Clip> clips, const fs::path& output, bool isDirectory,
                                   const ExportOptions& options) {
    FilePlan plan;
    std::set<std::string> usedNames;
    const JobControl job = context.job.createSubrange(0.6, 1);
    for (Clip& clip : clips) {
        RT_CHECK(job.reportProgress(static_cast<double>(plan.size()) / static_cast<double>(clips.size()), clip.name));
        const fs::path file = isDirectory ? output / parsePath(makeClipFileName(clip.name, usedNames)) : output;
        // Morph tracks refer to meshes, which `animation` lacks.
        if (!clip.morphs.empty()) {
            reportDroppedFeatures(context, {{"morph track", clip.morphs.size()}}, file);
            clip.morphs.clear();
        }
        // The metadata is counted as dropped once, not once per file.
        const Model animation{.skeleton = model.skeleton,
                              .clips = {std::move(clip)},
                              .metadata = plan.empty() ? model.metadata : ModelMetadata()};
        RT_TRY(FilePlan clipPlan, planModelExport(context, animation, settings, file, options));
        plan.push_back(std::move(clipPlan.front()));
    }
    return plan;
}

}  // namespace

Result<FilePlan> planClipLibrary(Context& context, const Model& model, const ProjectModel& settings,
                                 std::vector<Clip> clips, const fs::path& output, const ExportOptions& options) {
    const std::string extension = getLowerExtension(output);
    std::error_code ignored;
    const bool isDirectory =
        extension.empty() || (!requireModelExtension(output, {}) && fs::is_directory(output, ignored));
    if (isDirectory || (extension == ".smd" && clips.size() == 1)) {
        return planAnimationSmds(context, model, settings, std::move(clips), output, isDirectory, options);
    }
    if (extension == ".smd") {
        return makeError("retarget.unknown-format", {output},
                         "An SMD contains one clip, and there are {}. End the name in .glb or .fbx, or specify a "
                         "directory for one SMD per clip.",
                         clips.size());
    }
    RT_CHECK(requireModelExtension(output, "retarget.unknown-format"));
    Model library = model;
    library.clips = std::move(clips);
    return planModelExport(context, library, settings, output, options);
}

}  // namespace rigtailor::operations
