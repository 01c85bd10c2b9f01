#include "core/formats/mmd/MmdReader.h"

#include "core/base/Paths.h"
#include "core/formats/mmd/MmdConversion.h"
#include "core/formats/mmd/VmdClip.h"

namespace rigtailor::mmd {
namespace {

Result<MmdFile> readMmdFile(const fs::path& path, ReadContext& context) {
    RT_CHECK(context.job.reportProgress(0, "Reading the model"));
    RT_TRY(const std::string bytes, context.files.read(path));
    RT_TRY(MmdFile file, hasPmdHeader(bytes) ? parsePmd(bytes, path) : parsePmx(bytes, path));
    RT_CHECK(validateAndSortBones(file));
    return file;
}

Status checkSkeletonFile(const fs::path& motion, ReadContext& context) {
    constexpr std::string_view nextStep =
        "Pass the PMX or PMD model that it animates with --skeleton MODEL; in the GUI, select the model.";
    if (context.skeletonFile.empty()) {
        return makeError("vmd.needs-skeleton", {motion}, "A VMD motion contains no skeleton. {}", nextStep);
    }
    RT_TRY(const std::string header, context.files.read(context.skeletonFile, 16));
    if (!hasPmxHeader(header) && !hasPmdHeader(header)) {
        return makeError("vmd.needs-skeleton", {motion}, "The skeleton '{}' is not a PMX or PMD model. {}",
                         formatPath(context.skeletonFile.filename()), nextStep);
    }
    return {};
}

}  // namespace

// The version is part of each signature, so that a text file that starts with the same letters does not match.
bool hasPmxHeader(std::string_view header) {
    return header.starts_with("PMX") && header.size() >= 8 && header[7] == '\x40';
}

bool hasPmdHeader(std::string_view header) {
    return header.starts_with(std::string_view("Pmd\0\0\x80\x3F", 7));
}

bool hasVmdHeader(std::string_view header) {
    return header.starts_with("Vocaloid Motion Data");
}

Result<Model> readMmdModel(const fs::path& path, ReadContext& context) {
    RT_TRY(const MmdFile file, readMmdFile(path, context));
    return convertMmdFile(file, context);
}

Result<Model> readVmd(const fs::path& path, ReadContext& context) {
    RT_TRY(const std::string bytes, context.files.read(path));
    RT_TRY(const VmdFile motion, parseVmd(bytes, path));
    if (motion.boneTracks.empty() && motion.morphTracks.empty()) {
        return makeError("vmd.no-motion", {path},
                         "The VMD file has no bone or morph keys; it may be a camera motion. Open a model's motion.");
    }
    RT_CHECK(checkSkeletonFile(path, context));
    RT_TRY(const MmdFile file, readMmdFile(context.skeletonFile, context));
    RT_TRY(Model model, convertMmdFile(file, context));
    RT_CHECK(addVmdClip(model, file, motion, context));
    model.format = FileFormat::Vmd;
    return model;
}

}  // namespace rigtailor::mmd
