#include "core/formats/fbx_writer/FbxWriter.h"

#include "core/base/Paths.h"
#include "core/base/Resources.h"
#include "core/base/Text.h"
#include "core/formats/common/FbxFormatData.h"
#include "core/formats/fbx_writer/ImageFiles.h"
#include "core/formats/fbx_writer/SceneWriter.h"
#include "core/model/Invariants.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rigtailor::fbx {
namespace writer {
namespace {

void writeSceneInfo(PropertyEncoder& file, const ModelMetadata& metadata) {
    // FBX has no field for a copyright or a license, so they are appended to the comment.
    std::vector<std::string> comments{metadata.comment, metadata.copyright, metadata.license};
    std::erase(comments, std::string());
    file.beginRecord("SceneInfo", std::string_view("GlobalInfo\0\1SceneInfo", 21), "UserData");
    file.writeRecord("Type", "UserData");
    file.writeRecord("Version", 100);
    file.beginRecord("MetaData");
    file.writeRecord("Version", 100);
    file.writeRecord("Title", toValidUtf8(metadata.title));
    file.writeRecord("Subject", "");
    file.writeRecord("Author", toValidUtf8(joinText(metadata.authors, ", ")));
    file.writeRecord("Keywords", "");
    file.writeRecord("Revision", "");
    file.writeRecord("Comment", toValidUtf8(joinText(comments, "\n")));
    file.endRecord();
    file.beginRecord("Properties70");
    for (const std::string_view group : {"Original", "LastSaved"}) {
        file.writeRecord("P", group, "Compound", "", "");
        file.writeText(std::format("{}|ApplicationName", group), "RigTailor");
        file.writeText(std::format("{}|ApplicationVersion", group), getProductVersion());
    }
    if (!metadata.copyright.empty()) {
        file.writeText(copyrightProperty, toValidUtf8(metadata.copyright));
    }
    if (!metadata.license.empty()) {
        file.writeText(licenseProperty, toValidUtf8(metadata.license));
    }
    file.endRecord();
    file.endRecord();
}

void writeFileHeader(PropertyEncoder& file, const ModelMetadata& metadata) {
    constexpr auto timeStamp = std::to_array<std::pair<std::string_view, int>>({{"Version", 1000},
                                                                                {"Year", 1970},
                                                                                {"Month", 1},
                                                                                {"Day", 1},
                                                                                {"Hour", 10},
                                                                                {"Minute", 0},
                                                                                {"Second", 0},
                                                                                {"Millisecond", 0}});
    const std::string creator = std::format("RigTailor {}", getProductVersion());
    file.beginRecord("FBXHeaderExtension");
    file.writeRecord("FBXHeaderVersion", 1003);
    file.writeRecord("FBXVersion", fileVersion);
    file.writeRecord("EncryptionType", 0);
    file.beginRecord("CreationTimeStamp");
    for (const auto& [name, value] : timeStamp) {
        file.writeRecord(name, value);
    }
    file.endRecord();
    file.writeRecord("Creator", creator);
    writeSceneInfo(file, metadata);
    file.endRecord();
    writeFileIdentity(file);
    file.writeRecord("Creator", creator);
}

/// A file has one frame rate, and importers resample every take at it, so the highest rate of the clips is used.
void writeGlobalSettings(PropertyEncoder& file, const Model& model) {
    const std::vector<Clip>& clips = model.clips;
    constexpr int customTimeMode = 14;
    // Keyed by frames per 1,000 seconds.
    const std::map<long, int> timeModeOfRate{{120'000, 1}, {100'000, 2}, {60'000, 3},  {50'000, 4},  {48'000, 5},
                                             {30'000, 6},  {29'970, 9},  {25'000, 10}, {24'000, 11}, {23'976, 13},
                                             {96'000, 15}, {72'000, 16}, {59'940, 17}};
    float maxRate = clips.empty() ? 30 : 1;
    float maxDuration = 0;
    for (const Clip& clip : clips) {
        maxRate = std::max(maxRate, std::min(clip.framesPerSecond, 1000.0F));
        maxDuration = std::max(maxDuration, clip.duration);
    }
    // FBX declares its rate. The rate of another format may be estimated from key times.
    const double rate = model.format == FileFormat::Fbx ? maxRate : std::round(maxRate);
    const auto timeMode = timeModeOfRate.find(std::lround(1000 * rate));
    file.beginRecord("GlobalSettings");
    file.writeRecord("Version", 1000);
    file.beginRecord("Properties70");
    file.writeInteger("UpAxis", 1);
    file.writeInteger("UpAxisSign", 1);
    file.writeInteger("FrontAxis", 2);
    file.writeInteger("FrontAxisSign", 1);
    file.writeInteger("CoordAxis", 0);
    file.writeInteger("CoordAxisSign", 1);
    file.writeInteger("OriginalUpAxis", 1);
    file.writeInteger("OriginalUpAxisSign", 1);
    file.writeDouble("UnitScaleFactor", 1);
    file.writeDouble("OriginalUnitScaleFactor", 1);
    file.writeText("DefaultCamera", "Producer Perspective");
    file.writeEnum("TimeMode", timeMode != timeModeOfRate.end() ? timeMode->second : customTimeMode);
    file.writeTime("TimeSpanStart", 0);
    file.writeTime("TimeSpanStop", toTicks(maxDuration, maxRate));
    file.writeDouble("CustomFrameRate", rate);
    file.endRecord();
    file.endRecord();
}

void writeDocumentList(PropertyEncoder& file) {
    constexpr ObjectId documentId = 1000;
    file.beginRecord("Documents");
    file.writeRecord("Count", 1);
    file.beginRecord("Document", documentId, "Scene", "Scene");
    file.beginRecord("Properties70");
    file.writeRecord("P", "SourceObject", "object", "", "");
    file.writeText("ActiveAnimStackName", "");
    file.endRecord();
    file.writeRecord("RootNode", sceneRootId);
    file.endRecord();
    file.endRecord();
    file.beginRecord("References");
    file.endRecord();
}

}  // namespace
}  // namespace writer

Result<FilePlan> writeFbx(const Model& model, const fs::path& output, WriteReport& report) {
    RT_CHECK(checkInvariants(model, {output}));
    writer::SceneEncoder scene;
    const writer::AnimationTargets targets = writer::writeScene(scene, model, output, report);
    RT_CHECK(writer::writeAnimationStacks(scene, model, targets, report.dropped));

    writer::PropertyEncoder file;
    writer::writeFileHeader(file, model.metadata);
    writer::writeGlobalSettings(file, model);
    writer::writeDocumentList(file);
    std::move(scene).moveSectionsTo(file);
    writer::writeTakeList(file, model);
    FilePlan plan(1);
    RT_TRY(plan[0], std::move(file).finishFile(output));
    return plan;
}

FilePlan planTextureFiles(const Model& model, const fs::path& output) {
    FilePlan plan;
    for (const writer::ImageFile& file : writer::prepareImageFiles(model, output)) {
        if (!file.bytes.empty()) {
            plan.push_back(
                {.path = output.parent_path() / parsePath(file.relativePath), .appendedChunks = {file.bytes}});
        }
    }
    return plan;
}

}  // namespace rigtailor::fbx
