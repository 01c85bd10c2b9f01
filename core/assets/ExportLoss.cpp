#include "core/assets/ExportLoss.h"

namespace rigtailor::inline assets {
namespace {

struct FeatureSupport {
    const char* name;
    size_t count;
    std::vector<FileFormat> formats;  ///< The output formats that contain the feature.
};

size_t countMatches(const auto& items, const auto& predicate) {
    return std::ranges::count_if(items, [&](const auto& item) { return bool(std::invoke(predicate, item)); });
}

size_t sumCounts(const auto& items, const auto& getCount) {
    return std::ranges::fold_left(items | std::views::transform(getCount), size_t{0}, std::plus());
}

size_t countAttributes(const Model& model, std::string_view prefix) {
    return sumCounts(model.meshes, [&](const Mesh& mesh) {
        return countMatches(mesh.attributes, [&](const auto& each) { return each.name.starts_with(prefix); });
    });
}

std::vector<FeatureSupport> listSurfaceFeatures(const Model& model) {
    using enum FileFormat;
    const auto countSlots = [&](TextureSlot Material::* slot) {
        return countMatches(model.materials, [&](const Material& material) { return (material.*slot).texture >= 0; });
    };
    const auto& meshes = model.meshes;
    const auto countMorphTangents = [](const Mesh& mesh) {
        return countMatches(mesh.morphs, [](const Morph& morph) { return !morph.tangentDeltas.empty(); });
    };
    // FBX has no alpha cutoff, so that of a material from FBX is the reader's default.
    const auto hasAlphaCutoff = [&](const Material& material) {
        return material.alphaMode == AlphaMode::Mask && model.format != Fbx;
    };
    return {{"morph target", sumCounts(meshes, [](const Mesh& mesh) { return mesh.morphs.size(); }), {Gltf, Vrm, Fbx}},
            {"tangent set",
             countMatches(meshes, [](const Mesh& mesh) { return !mesh.tangents.empty(); }),
             {Gltf, Vrm, Fbx}},
            {"morph target tangent set", sumCounts(meshes, countMorphTangents), {Gltf, Vrm}},
            {"additional UV set", countAttributes(model, "TEXCOORD_"), {Gltf, Vrm, Fbx}},
            {"vertex color set", countAttributes(model, "COLOR_"), {Gltf, Vrm, Fbx}},
            // The FBX writer counts the attributes that it omits.
            {"custom vertex attribute", countAttributes(model, "_"), {Gltf, Vrm, Fbx}},
            {"material", model.materials.size(), {Gltf, Vrm, Fbx, Smd}},
            {"base color texture",
             countMatches(model.materials, [](const Material& each) { return each.texture >= 0; }),
             {Gltf, Vrm, Fbx}},
            {"missing texture",
             countMatches(model.materials,
                          [](const Material& each) { return each.texture < 0 && !each.textureFileName.empty(); }),
             model.formatData && model.formatData->format == Gltf ? std::vector{Gltf, Vrm, Fbx} : std::vector{Fbx}},
            {"normal map", countSlots(&Material::normalTexture), {Gltf, Vrm, Fbx}},
            {"emissive map", countSlots(&Material::emissiveTexture), {Gltf, Vrm, Fbx}},
            {"metallic-roughness map", countSlots(&Material::metallicRoughnessTexture), {Gltf, Vrm, Fbx}},
            {"occlusion map", countSlots(&Material::occlusionTexture), {Gltf, Vrm}},
            {"unlit material",
             countMatches(model.materials, [](const Material& each) { return each.isUnlit && !each.toon; }),
             {Gltf, Vrm}},
            {"double-sided material", countMatches(model.materials, &Material::isDoubleSided), {Gltf, Vrm, Fbx}},
            {"alpha cutoff", countMatches(model.materials, hasAlphaCutoff), {Gltf, Vrm}},
            {"toon material", countMatches(model.materials, &Material::toon), {Vrm}}};
}

std::vector<FeatureSupport> listSceneFeatures(const Model& model) {
    using enum FileFormat;
    const auto countProperties = [](const auto& owner) { return owner.properties.size(); };
    const auto isEmptyNode = [](const SceneObject& object) { return !object.camera && !object.light; };
    const ModelMetadata& metadata = model.metadata;
    return {
        {"camera", countMatches(model.sceneObjects, &SceneObject::camera), {Gltf, Vrm, Fbx}},
        {"light", countMatches(model.sceneObjects, &SceneObject::light), {Gltf, Vrm, Fbx}},
        {"empty node", countMatches(model.sceneObjects, isEmptyNode), {Gltf, Vrm, Fbx}},
        {"custom property",
         sumCounts(model.skeleton.bones, countProperties) + sumCounts(model.meshes, countProperties),
         {Gltf, Vrm, Fbx}},
        {"morph track", sumCounts(model.clips, [](const Clip& clip) { return clip.morphs.size(); }), {Gltf, Vrm, Fbx}},
        {"spring bone", model.springRig.springBones.size(), {Vrm}},
        {"spring collider", model.springRig.colliders.size(), {Vrm}},
        {"expression", model.expressions.size(), {Vrm}},
        {"humanoid map", size_t{!model.declaredRoles.empty()}, {Vrm}},
        {"attachment", model.attachments.size(), {}},
        {"IK chain", model.ikChains.size(), {}},
        {"copyright notice", size_t{!metadata.copyright.empty()}, {Gltf, Vrm, Fbx}},
        {"author name", metadata.authors.size(), {Vrm, Fbx}},
        // FBX has the text of a license, but not its permissions.
        {"license", size_t{!metadata.license.empty()}, model.format == Fbx ? std::vector{Vrm, Fbx} : std::vector{Vrm}},
        {"file comment", size_t{!metadata.comment.empty()}, {Fbx}}};
}

/// Counts the features in every `FormatData` of `model` that the writer of `writerFormat` does not restore.
FeatureCounts countForeignFeatures(const Model& model, FileFormat writerFormat) {
    FeatureCounts counts;
    const auto addOwner = [&](const auto& owner) {
        if (owner.formatData && owner.formatData->format != writerFormat) {
            addFeatureCounts(counts, owner.formatData->features);
        }
    };
    const auto addOwners = [&](const auto&... lists) { (std::ranges::for_each(lists, addOwner), ...); };
    const SpringRig& springs = model.springRig;
    addOwner(model);
    addOwners(model.skeleton.bones, model.meshes, model.materials, model.textures, model.clips, model.sceneObjects,
              model.expressions, springs.springBones, springs.colliders, springs.colliderGroups);
    for (const Mesh& mesh : model.meshes) {
        addOwners(mesh.parts);
    }
    for (const SpringBone& spring : springs.springBones) {
        addOwners(spring.joints);
    }
    return counts;
}

}  // namespace

FeatureCounts countUnsupportedFeatures(const Model& model, FileFormat format) {
    FeatureCounts counts = countForeignFeatures(model, format == FileFormat::Vrm ? FileFormat::Gltf : format);
    addFeatureCounts(counts, model.unreadFeatures);
    for (const auto& features : {listSurfaceFeatures(model), listSceneFeatures(model)}) {
        for (const auto& [name, count, formats] : features) {
            addFeatureCounts(counts, {{name, std::ranges::contains(formats, format) ? 0 : count}});
        }
    }
    return counts;
}

void addFeatureCounts(FeatureCounts& total, const FeatureCounts& counts) {
    for (const auto& [name, count] : counts) {
        if (count > 0) {
            total[name] += count;
        }
    }
}

}  // namespace rigtailor::inline assets
