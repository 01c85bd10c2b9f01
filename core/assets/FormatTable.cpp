#include "core/assets/FormatTable.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/base/TextEncoding.h"
#include "core/formats/assimp/reader/AssimpReader.h"
#include "core/formats/bvh/BvhReader.h"
#include "core/formats/bvh/BvhWriter.h"
#include "core/formats/fbx/FbxReader.h"
#include "core/formats/fbx_writer/FbxWriter.h"
#include "core/formats/gltf/GltfReader.h"
#include "core/formats/gltf/GltfWriter.h"
#include "core/formats/mdl/MdlReader.h"
#include "core/formats/mhclo/MhcloReader.h"
#include "core/formats/mmd/MmdReader.h"
#include "core/formats/obj/ObjReader.h"
#include "core/formats/studio/DmxReader.h"
#include "core/formats/studio/SmdReader.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/formats/studio/StudioFile.h"
#include "core/model/Invariants.h"
#include "core/model/SurfaceBaking.h"
#include "core/source/ModelConversion.h"
#include "core/source/SourceMaterials.h"
#include "core/source/compiler/QcModel.h"
#include "core/source/install/GameSideFiles.h"

#include <array>

namespace rigtailor::inline assets {
namespace {

/// Adapts `parse`, which takes a file's decoded content, to `FormatEntry::read`.
template <auto parse>
Result<Model> parseFile(const fs::path& path, ReadContext& context) {
    RT_CHECK(context.job.reportProgress(0, "Reading the file"));
    RT_TRY(const std::string content, readTextFile(path, context.files));
    return parse(content, path, context);
}

Result<studio::StudioModel> readSmdOrDmx(const fs::path& path, ReadContext& context) {
    return studio::readStudioFile(path, studio::StudioDetail::Full, context);
}

Result<studio::StudioModel> readMdlModel(const fs::path& path, ReadContext& context) {
    source::overlayGameSideFiles(path, context.files);
    RT_TRY(mdl::MdlFile file, mdl::readMdl(path, context));
    return std::move(file.model);
}

/// Adapts `read`, which returns a `StudioModel`, to `FormatEntry::read`.
template <FileFormat format, auto read>
Result<Model> readSourceModel(const fs::path& path, ReadContext& context) {
    RT_TRY(const studio::StudioModel studio, read(path, context));
    Model model = source::toModel(studio, format);
    source::loadSourceMaterials(model, studio.materialDirectories, path, context);
    return model;
}

Result<Model> readMhcloModel(const fs::path& path, ReadContext& context) {
    RT_TRY(mhclo::MhcloGarment garment, mhclo::readMhclo(path, context));
    return std::move(garment.model);
}

Result<FilePlan> planSmdFile(const Model& model, const fs::path& output, WriteReport& report) {
    RT_TRY(const studio::StudioModel studio, source::fromModel(bakeSurfaces(model), report.diagnostics));
    const bool isAnimation = model.meshes.empty() && !studio.clips.empty();
    RT_TRY(std::string text, studio::writeSmd(studio, isAnimation ? &studio.clips.front() : nullptr));
    return FilePlan{{output, std::move(text)}};
}

bool hasMdlHeader(std::string_view header) {
    return header.starts_with("IDST");
}

bool hasGltfHeader(std::string_view header) {
    return header.starts_with("glTF") || (trimWhitespace(header).starts_with('{') && header.contains("\"asset\""));
}

/// Returns null if no row lists `extension`. A QC include file opens as a QC, but directory scans skip it.
const FormatEntry* findFormatByExtension(std::string_view extension) {
    const std::span table = getFormatTable();
    const auto found = std::ranges::find_if(table, [&](const FormatEntry& entry) {
        return std::ranges::contains(entry.extensions, extension == ".qci" ? ".qc" : extension);
    });
    return found == table.end() ? nullptr : &*found;
}

/// Returns the export step for an application's native file, or an empty string for any other file.
std::string_view getNativeFileHint(std::string_view extension, std::string_view header) {
    if (extension == ".blend" || extension == ".blend1" || header.starts_with("BLENDER")) {
        return "It is a Blender file: open it in Blender, choose File > Export > glTF 2.0, and open the GLB file.";
    }
    if (extension == ".unitypackage") {
        return "It is a Unity package: import it into a Unity project to extract it, and open the FBX or VRM file in "
               "the project's Assets directory.";
    }
    if (extension == ".max") {
        return "It is a 3ds Max scene: open it in 3ds Max, choose File > Export > Export, and save it as FBX.";
    }
    if (extension == ".mb" || extension == ".ma" || header.starts_with("//Maya ASCII")) {
        return "It is a Maya scene: open it in Maya, choose File > Export All, and save it as FBX.";
    }
    return {};
}

std::string_view getUnsupportedFileHint(std::string_view extension) {
    if (extension == ".vvd" || extension == ".vtx" || extension == ".phy" || extension == ".ani") {
        return "It is one part of a compiled model: open the .mdl beside it.";
    }
    if (extension == ".gma" || extension == ".vpk") {
        return "It is an archive: name a model inside it, as in addon.gma/models/hero.mdl, or unpack it.";
    }
    if (std::ranges::contains(std::array{".zip", ".7z", ".rar"}, extension)) {
        return "It is an archive: unpack it, and open the model inside.";
    }
    if (extension == ".rigtailor") {
        return "It is a project: open it in the GUI, or pass it to --project.";
    }
    return "Open a QC, SMD, DMX, MDL, glTF, GLB, VRM, VRMA, FBX, OBJ, BVH, PMX, PMD, VMD, COLLADA, X, MD5 or B3D "
           "file, or export the model as GLB or FBX.";
}

Diagnostic makeUnsupportedFileError(const fs::path& path, std::string_view hint) {
    return makeError("file.unknown-format", {path}, "RigTailor does not read this kind of file. {}", hint);
}

}  // namespace

std::span<const FormatEntry> getFormatTable() {
    using enum FileFormat;
    static const std::vector<FormatEntry> table{
        {Qc, {".qc"}, nullptr, false, readSourceModel<Qc, source::readQcModel>},
        {Smd, {".smd"}, studio::hasSmdHeader, false, readSourceModel<Smd, readSmdOrDmx>, planSmdFile},
        {Dmx, {".dmx"}, studio::hasDmxHeader, false, readSourceModel<Dmx, readSmdOrDmx>},
        {Mdl, {".mdl"}, hasMdlHeader, false, readSourceModel<Mdl, readMdlModel>},
        {Gltf, {".glb", ".gltf", ".vrm", ".vrma"}, hasGltfHeader, false, gltf::readGltf, gltf::writeGltf},
        {Pmx, {".pmx"}, mmd::hasPmxHeader, false, mmd::readMmdModel},
        {Pmd, {".pmd"}, mmd::hasPmdHeader, false, mmd::readMmdModel},
        {Vmd, {".vmd"}, mmd::hasVmdHeader, false, mmd::readVmd},
        {Collada, {".dae"}, assimp::hasColladaHeader, true, assimp::readWithAssimp},
        {Other, {".x", ".md5mesh", ".md5anim", ".b3d"}, assimp::hasOtherHeader, true, assimp::readWithAssimp},
        {Fbx, {".fbx"}, fbx::hasFbxHeader, true, parseFile<fbx::readFbx>, fbx::writeFbx},
        {Obj, {".obj"}, obj::hasObjHeader, true, parseFile<obj::readObj>},
        {Bvh, {".bvh"}, bvh::hasBvhHeader, true, parseFile<bvh::readBvh>, bvh::writeBvh},
        {Mhclo, {".mhclo"}, nullptr, false, readMhcloModel}};
    return table;
}

std::span<const std::string_view> getModelExtensions() {
    static const auto extensions = getFormatTable() | std::views::transform(&FormatEntry::extensions) |
                                   std::views::join | std::ranges::to<std::vector>();
    return extensions;
}

Result<FileFormat> detectFileFormat(const fs::path& path, FileSource& files) {
    RT_TRY(const std::string bytes, files.read(path, 4096));
    if (bytes.empty()) {
        return makeError("file.empty", {path}, "The file is empty. Save or export it again.");
    }
    if (bytes.starts_with("version https://git-lfs")) {
        return makeError("file.unknown-format", {path},
                         "This is only a Git LFS pointer to the real file. Fetch that with `git lfs pull`.");
    }
    const std::string extension = getLowerExtension(path);
    if (const std::string_view hint = getNativeFileHint(extension, bytes); !hint.empty()) {
        return makeUnsupportedFileError(path, hint);
    }
    // Every supported binary format starts with an ASCII signature, which the decoding leaves unchanged.
    RT_TRY(const DecodedText header, decodeTextChecked(bytes, path));
    const FormatEntry* const byExtension = findFormatByExtension(extension);
    const bool hasQcExtension = byExtension != nullptr && byExtension->format == FileFormat::Qc;
    for (const FormatEntry& entry : getFormatTable()) {
        if (entry.detect != nullptr && !(hasQcExtension && entry.isDetectionHeuristic) && entry.detect(header.text)) {
            return entry.format;
        }
    }
    if (byExtension != nullptr) {
        return byExtension->format;
    }
    return makeUnsupportedFileError(path, getUnsupportedFileHint(extension));
}

Result<Model> readAsModel(const fs::path& path, ReadContext& context) {
    RT_TRY(const FileFormat format, detectFileFormat(path, context.files));
    RT_TRY(Model model, std::ranges::find(getFormatTable(), format, &FormatEntry::format)->read(path, context));
    RT_CHECK(context.job.reportProgress(1, "Checking the model"));
    RT_CHECK(checkInvariants(model, {path}));
    return model;
}

Result<FilePlan> planModelFile(const Model& model, const fs::path& output, WriteReport& report) {
    const std::string extension = getLowerExtension(output);
    const FormatEntry* const entry = findFormatByExtension(extension);
    if (entry == nullptr || entry->write == nullptr) {
        return makeError(
            "file.unknown-format", {output},
            "No writer supports the extension '{}'. End the name in .glb, .gltf, .vrm, .fbx, .bvh or .smd.", extension);
    }
    return entry->write(model, output, report);
}

}  // namespace rigtailor::inline assets
