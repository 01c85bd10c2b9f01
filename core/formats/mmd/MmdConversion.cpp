#include "core/formats/mmd/MmdConversion.h"

namespace rigtailor::mmd {

Result<Model> convertMmdFile(const MmdFile& file, ReadContext& context) {
    Model model{.format = file.format, .metadata = file.metadata, .unreadFeatures = file.unreadFeatures};
    for (const MmdBone& source : file.bones) {
        Bone bone{source.name.empty() ? source.englishName : source.name, source.parent};
        if (bone.name.empty()) {
            bone.name = std::format("bone {}", model.skeleton.size());
        } else if (!source.englishName.empty() && source.englishName != bone.name) {
            bone.properties["englishName"] = source.englishName;
        }
        const Vector3f origin = source.parent == noBone ? Vector3f::Zero() : file.bones[source.parent].position;
        model.skeleton.add(std::move(bone), {.translation = source.position - origin});
        if (source.append.source != noBone) {
            ++model.unreadFeatures["append constraint"];
        }
        if (!source.iks.empty()) {
            model.unreadFeatures["IK constraint"] += source.iks.size();
        }
    }
    RT_CHECK(addMmdMeshes(model, file));
    RT_CHECK(context.job.reportProgress(0.1, "Loading textures"));
    addMmdMaterials(model, file, context);
    addMmdSprings(model, file);
    return model;
}

}  // namespace rigtailor::mmd
