#include "core/formats/mdl/MdlReader.h"

#include "core/formats/mdl/MdlAnimations.h"
#include "core/formats/mdl/MdlAppearance.h"
#include "core/formats/mdl/MdlMeshes.h"
#include "core/formats/mdl/MdlTables.h"

namespace rigtailor::mdl {

Result<MdlFile> readMdl(const fs::path& path, ReadContext& context) {
    RT_TRY(const std::string bytes, context.files.read(path));
    RecordReader mdl(bytes, context.files.findFile(path).value_or(path));
    MdlBones bones;
    RT_TRY(MdlFile file, readMdlTables(mdl, bones));
    ModelAppearance appearance{std::move(file.model)};
    RT_CHECK(readMdlMeshes(mdl, bones, 0, appearance, context));
    file.model = std::move(appearance.model);
    RT_CHECK(readMdlAnimations(mdl, bones, file, context));
    return file;
}

Result<ModelAppearance> readMdlAppearance(const fs::path& path, size_t lod, ReadContext& context) {
    RT_TRY(const std::string bytes, context.files.read(path));
    RecordReader mdl(bytes, context.files.findFile(path).value_or(path));
    MdlBones bones;
    RT_TRY(MdlFile file, readMdlTables(mdl, bones));
    ModelAppearance appearance{.model = std::move(file.model), .flexRules = readMdlFlexRules(mdl)};
    // Both functions visit the body part tables, which one reader would report as an overlap.
    RecordReader meshData = mdl;
    RT_CHECK(readMdlMeshes(meshData, bones, lod, appearance, context));
    readMdlSkinsAndEyeballs(mdl, appearance);
    RT_CHECK(mdl.getStatus());
    return appearance;
}

}  // namespace rigtailor::mdl
