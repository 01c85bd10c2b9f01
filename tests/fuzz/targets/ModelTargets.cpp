#include "core/animation/Sampling.h"
#include "core/assets/FormatTable.h"
#include "core/formats/image/VtfWriter.h"
#include "core/formats/mdl/MdlLibrary.h"
#include "core/formats/mdl/MdlReader.h"
#include "core/model/Skinning.h"
#include "core/source/audit/SourceAudit.h"
#include "core/source/trick/TrickPlan.h"
#include "tests/fuzz/targets/FuzzTarget.h"
#include "tests/fuzz/targets/ModelSeeds.h"

#include <array>

namespace rigtailor::test {
namespace {

/// Loads `input` as the files in `names`, then samples and skins the model, which must not crash.
Status fuzzModelLoading(std::string_view input, std::initializer_list<const char*> names) {
    FileSource files;
    const fs::path path = unpackFiles(input, names, files);
    Diagnostics diagnostics;
    ReadContext context{files, diagnostics, {}, path.parent_path() / "skeleton.pmx"};
    RT_TRY(const Model model, readAsModel(path, context));
    for (const Clip& clip : model.clips) {
        const float seconds = animation::getFrameTime(clip, animation::countFrames(clip) / 2);
        computePosedBounds(model, toModelSpace(model.skeleton, animation::samplePose(model.skeleton, clip, seconds)));
    }
    return {};
}

/// Also reads what the game preview reads: the appearance, the sequence tables and each animation.
Status fuzzMdl(std::string_view input) {
    const std::initializer_list<const char*> names{"leg.mdl", "leg.vvd", "leg.dx90.vtx", "leg.ani"};
    FileSource files;
    const fs::path path = unpackFiles(input, names, files);
    Diagnostics diagnostics;
    ReadContext context{files, diagnostics};
    for (const size_t lod : {0U, 1U}) {
        std::ignore = mdl::readMdlAppearance(path, lod, context);
    }
    if (const Result<mdl::MdlLibrary> library = mdl::readMdlLibrary(path, files)) {
        for (int index = 0; index < std::ssize(library->animations); ++index) {
            std::ignore = library->decodeAnimation(index);
        }
    }
    return fuzzModelLoading(input, names);
}

Status fuzzQcPatching(std::string_view input) {
    FileSource files;
    const fs::path path = unpackFiles(input, {"model.qc", "body.smd"}, files);
    RT_TRY(std::string mesh, files.read(path.parent_path() / "body.smd"));
    files.addOverlay(path.parent_path() / "idle.smd", std::move(mesh));
    RT_CHECK(source::auditQc(path, std::nullopt, files, {}));
    Diagnostics diagnostics;
    ReadContext context{files, diagnostics};
    RT_CHECK(source::planTrick(path, {.patchesQc = true}, context));
    return {};
}

std::vector<std::string> createVtfSeeds() {
    return {image::encodeVtf({8, 4, std::vector<std::uint8_t>(128, 255)}),
            image::encodeVtf({4, 4, std::vector<std::uint8_t>(64, 90)})};
}

Status decodeTexture(std::string_view input) {
    RT_CHECK(image::decodeImage(input));
    return {};
}

}  // namespace

std::span<const FuzzTarget> getModelFuzzTargets() {
    using Input = std::string_view;
    static constexpr std::array<FuzzTarget, 16> targets{{
        {"qc", seeds::createQc,
         [](Input input) { return fuzzModelLoading(input, {"a.qc", "part.qci", "body.smd", "idle.smd"}); }},
        {"trick", seeds::createPlayerModel, fuzzQcPatching},
        {"smd", seeds::createSmd, [](Input input) { return fuzzModelLoading(input, {"a.smd"}); }},
        {"dmx", seeds::createDmx, [](Input input) { return fuzzModelLoading(input, {"a.dmx"}); }},
        {"mdl", seeds::createMdl, fuzzMdl},
        {"mhclo", seeds::createMhclo, [](Input input) { return fuzzModelLoading(input, {"cap.mhclo", "cap.obj"}); }},
        {"gltf", seeds::createGltf, [](Input input) { return fuzzModelLoading(input, {"a.gltf", "data.bin"}); }},
        {"fbx", seeds::createFbx, [](Input input) { return fuzzModelLoading(input, {"a.fbx"}); }},
        {"bvh", seeds::createBvh, [](Input input) { return fuzzModelLoading(input, {"a.bvh"}); }},
        {"obj", seeds::createObj, [](Input input) { return fuzzModelLoading(input, {"a.obj", "my things.mtl"}); }},
        {"unity-meta", seeds::createUnityMeta,
         [](Input input) { return fuzzModelLoading(input, {"a.fbx", "a.fbx.meta"}); }},
        {"mmd", seeds::createMmdModel, [](Input input) { return fuzzModelLoading(input, {"a.pmx"}); }},
        {"vmd", seeds::createVmd, [](Input input) { return fuzzModelLoading(input, {"a.vmd", "skeleton.pmx"}); }},
        {"assimp", seeds::createAssimp, [](Input input) { return fuzzModelLoading(input, {"a.dae"}); }},
        {"image", seeds::createImage, decodeTexture},
        {"vtf", createVtfSeeds, decodeTexture},
    }};
    return targets;
}

}  // namespace rigtailor::test
