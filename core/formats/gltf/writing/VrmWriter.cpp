#include "core/formats/gltf/writing/VrmWriter.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/gltf/reading/VrmReader.h"
#include "core/formats/gltf/writing/SpringWriter.h"
#include "core/formats/gltf/writing/TextureWriter.h"
#include "core/formats/image/Srgb.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

constexpr const char* vrm1LicenseUrl = "https://vrm.dev/licenses/1.0/";

constexpr ReferenceRule vrmReferences[] = {
    {"firstPerson/firstPersonBone", "", ObjectKind::Node, "first-person bone"},
    {"firstPerson/meshAnnotations/[]", "mesh", ObjectKind::Mesh, "first-person annotation"},
    {"firstPerson/meshAnnotations/[]", "node", ObjectKind::Node, "first-person annotation"},
    {"meta/texture", "", ObjectKind::Texture, "thumbnail"},
    {"meta/thumbnailImage", "", ObjectKind::Image, "thumbnail"}};

constexpr ReferenceRule expressionReferences[] = {
    {"materialColorBinds/[]", "material", ObjectKind::Material, "expression binding"},
    {"textureTransformBinds/[]", "material", ObjectKind::Material, "expression binding"}};

constexpr ReferenceRule vrm0MaterialReferences[] = {{"textureProperties/{}", "", ObjectKind::Texture, "texture"}};

/// Returns the origin in `data` if it is a file of the output's VRM version, and otherwise null.
const SourceObject* findVrmSource(const OutputDocument& output, const FormatDataPointer& data) {
    const SourceObject* source = findSource(data);
    return source != nullptr && source->file->vrmVersion == output.vrmVersion ? source : nullptr;
}

void updateVrm0Metadata(const ModelMetadata& metadata, const ModelMetadata& original, json& meta) {
    if (metadata.title != original.title) {
        meta["title"] = metadata.title;
    }
    if (metadata.authors != original.authors) {
        meta["author"] = joinText(metadata.authors, ", ");
    }
    if (metadata.license != original.license) {
        meta["licenseName"] = "Other";
        meta["otherLicenseUrl"] = metadata.license;
    }
    if (metadata.forbidsRedistribution && !original.forbidsRedistribution) {
        meta["licenseName"] = "Redistribution_Prohibited";
    }
}

/// A permission that `meta` omits has its most restrictive value.
void updateVrm1Metadata(const ModelMetadata& metadata, const ModelMetadata& original, const fs::path& path,
                        json& meta) {
    if (metadata.title != original.title || meta.empty()) {
        meta["name"] = metadata.title.empty() ? formatPath(path.stem()) : metadata.title;
    }
    if (metadata.authors != original.authors || !meta.contains("authors")) {
        std::vector<std::string> authors = metadata.authors;
        std::erase(authors, "");
        meta["authors"] = authors.empty() ? std::vector<std::string>{"Unknown"} : authors;
    }
    if (metadata.copyright != original.copyright) {
        meta["copyrightInformation"] = metadata.copyright;
    }
    meta.emplace("licenseUrl", vrm1LicenseUrl);
    if (metadata.license != original.license && metadata.license != vrm1LicenseUrl) {
        meta[metadata.license.starts_with("http") ? "otherLicenseUrl" : "thirdPartyLicenses"] = metadata.license;
    }
    if (metadata.forbidsRedistribution && !original.forbidsRedistribution) {
        meta["allowRedistribution"] = false;
    }
    if (metadata.forbidsModification && !original.forbidsModification) {
        meta["modification"] = "prohibited";
    }
}

/// Scales the eye offset in `vrm`, which is in meters, by the change of the distance from the hips to the head.
void scaleEyeOffset(const Model& model, const SourceFile& file, json& vrm) {
    const auto hips = model.declaredRoles.find("hips");
    const auto head = model.declaredRoles.find("head");
    if (hips == model.declaredRoles.end() || head == model.declaredRoles.end()) {
        return;
    }
    const SourceObject* hipsSource = findSource(model.skeleton.bones[hips->second].formatData);
    const SourceObject* headSource = findSource(model.skeleton.bones[head->second].formatData);
    if (hipsSource == nullptr || headSource == nullptr || hipsSource->file.get() != &file ||
        headSource->file.get() != &file) {
        return;
    }
    const auto measureDistance = [](const std::vector<Affine3f>& frames, int first, int second) -> float {
        return (frames[first].translation() - frames[second].translation()).norm();
    };
    const float scale =
        measureDistance(toModelSpace(model.skeleton, model.skeleton.nodePose), hips->second, head->second) /
        measureDistance(file.tree.modelFromNode, hipsSource->index, headSource->index);
    if (!std::isnormal(scale) || std::abs(scale - 1) < 1e-3F) {
        return;
    }
    for (const char* path : {"lookAt/offsetFromHeadBone/[]", "firstPerson/firstPersonBoneOffset/{}"}) {
        filterPath(vrm, path, [&](json& component) {
            component = toJsonNumber(scale * getFloat(component, {}, 0));
            return true;
        });
    }
}

/// Converts the eye offset in `vrm`, whose node indices are remapped, to the edited axes of its bone.
void rotateEyeOffset(const Skeleton& skeleton, const std::map<std::string, BoneIndex>& roles, json& vrm) {
    const BoneIndex head = roles.contains("head") ? roles.at("head") : noBone;
    const BoneIndex bone = getInteger(vrm, {"firstPerson", "firstPersonBone"}, head);
    if (bone < 0 || bone >= skeleton.size()) {
        return;
    }
    const Eigen::Affine3d& currentFromSource = getRecordedEdits(skeleton.bones[bone].formatData).currentFromSource;
    const Quaternionf rotation = Transform::fromMatrix(currentFromSource.cast<float>()).rotation;
    if (rotation.vec().norm() < 1e-5F) {
        return;
    }
    filterPath(vrm, "lookAt/offsetFromHeadBone", [&](json& offset) {
        offset = toJsonArray(Vector3f(rotation * getVector(offset, {}, Vector3f(0, 0, 0))));
        return true;
    });
    filterPath(vrm, "firstPerson/firstPersonBoneOffset", [&](json& offset) {
        offset = toUnityVector(
            rotation * Vector3f(getFloat(offset, {"x"}, 0), getFloat(offset, {"y"}, 0), -getFloat(offset, {"z"}, 0)));
        return true;
    });
}

void writeVrm0Humanoid(const Model& model, json& humanoid) {
    std::map<std::string, BoneIndex> boneOfRole;
    for (const auto& [role, bone] : model.declaredRoles) {
        boneOfRole.emplace(toVrm0Role(role), bone);
    }
    filterPath(humanoid, "humanBones/[]", [&](json& entry) {
        const auto role = boneOfRole.extract(getString(entry, {"bone"}));
        if (!role.empty()) {
            entry["node"] = role.mapped();
        }
        return !role.empty() || getInteger(entry, {"node"}) < 0;
    });
    for (const auto& [role, bone] : boneOfRole) {
        humanoid["humanBones"].push_back({{"bone", role}, {"node", bone}, {"useDefaultValues", true}});
    }
}

void writeVrm1Humanoid(const Model& model, json& humanoid) {
    json bones = json::object();
    for (const auto& [role, bone] : model.declaredRoles) {
        bones[role] = findMember(humanoid, {"humanBones", role.c_str()});
        bones[role]["node"] = bone;
    }
    humanoid["humanBones"] = std::move(bones);
}

/// Returns the JSON of `expression` without its name.
json serializeExpression(OutputDocument& output, const Expression& expression) {
    const bool isVrm0 = output.vrmVersion == VrmVersion::Vrm0;
    const SourceObject* source = findVrmSource(output, expression.formatData);
    json written = output.copyDefinition(source);
    if (source != nullptr) {
        output.remapReferences(*source->file, expressionReferences, written);
    }
    if (expression.isBinary != getBoolean(written, {"isBinary"})) {
        written["isBinary"] = expression.isBinary;
    }
    json binds = json::array();
    for (const auto& [mesh, morph, weight] : expression.bindings) {
        const int node = output.nodeOfMesh[mesh];
        const bool isRepresentable = node >= 0 && (isVrm0 || source != nullptr || (weight >= 0 && weight <= 1));
        output.countDropped("expression binding", isRepresentable ? 0 : 1);
        if (isRepresentable && isVrm0) {
            binds.push_back({{"mesh", output.root["nodes"][node]["mesh"]},
                             {"index", morph},
                             {"weight", toJsonNumber(weight * 100)}});
        } else if (isRepresentable) {
            binds.push_back({{"node", node}, {"index", morph}, {"weight", toJsonNumber(weight)}});
        }
    }
    const char* key = isVrm0 ? "binds" : "morphTargetBinds";
    if (isVrm0 || !binds.empty() || (written.contains(key) && written[key].empty())) {
        written[key] = std::move(binds);
    } else {
        written.erase(key);
    }
    return written;
}

/// VRM 0 expressions refer to materials by name.
void renameExpressionMaterials(OutputDocument& output, const std::map<std::string, std::string>& newNames,
                               json& group) {
    filterPath(group, "materialValues/[]", [&](json& value) {
        const auto name = newNames.find(getString(value, {"materialName"}));
        if (name != newNames.end()) {
            value["materialName"] = name->second;
        }
        output.countDropped("expression binding", name == newNames.end() ? 1 : 0);
        return name != newNames.end();
    });
}

void writeVrm0Expressions(OutputDocument& output, json& master) {
    std::map<std::string, std::string> newMaterialNames;
    for (const Material& material : output.model.materials) {
        newMaterialNames.emplace(getString(getDefinition(findSource(material.formatData)), {"name"}, material.name),
                                 material.name);
    }
    json groups = json::array();
    for (const Expression& expression : output.model.expressions) {
        json group = serializeExpression(output, expression);
        const auto presets = listVrm0Presets();
        const auto preset = std::ranges::find(presets, expression.name, [](const auto& names) { return names.first; });
        if (expression.isPreset && preset != presets.end()) {
            group.emplace("name", expression.name);
            group["presetName"] = preset->second;
        } else {
            group["name"] = expression.name;
            if (!group.contains("presetName") ||
                std::ranges::contains(presets | std::views::values, getString(group, {"presetName"}))) {
                group["presetName"] = "unknown";
            }
        }
        renameExpressionMaterials(output, newMaterialNames, group);
        groups.push_back(std::move(group));
    }
    master["blendShapeGroups"] = std::move(groups);
}

void writeVrm1Expressions(OutputDocument& output, json& vrm) {
    for (const char* kind : {"preset", "custom"}) {
        eraseMember(vrm, {"expressions", kind});
    }
    for (const Expression& expression : output.model.expressions) {
        json& group = ensureObject(vrm, {"expressions", expression.isPreset ? "preset" : "custom"});
        const bool isNew = group.emplace(toValidUtf8(expression.name), serializeExpression(output, expression)).second;
        output.countDropped("expression", isNew ? 0 : 1);
    }
}

json toSrgbColor(const Vector3f& color, float alpha) {
    Vector4f srgb;
    srgb << color.unaryExpr([](float value) { return static_cast<float>(image::convertLinearToSrgb(value)); }), alpha;
    return toJsonArray(srgb);
}

/// Applies the changes from `original` to `material` to the VRM 0 `properties`, which duplicate the glTF material.
void updateVrm0Material(OutputDocument& output, const Material& material, const SourceObject& source,
                        json& properties) {
    const Material& original = source.file->materials[source.index];
    if (material.baseColor != original.baseColor) {
        ensureObject(properties, {"vectorProperties"})["_Color"] =
            toSrgbColor(material.baseColor.head<3>(), material.baseColor.w());
    }
    if (const TextureSlot slot{material.texture, material.textureMapping};
        !hasSourceImage(output.model, slot, *source.file, {original.texture})) {
        eraseMember(properties, {"textureProperties", "_MainTex"});
        if (const int texture = slot.texture >= 0 ? writeTexture(output, slot) : -1; texture >= 0) {
            ensureObject(properties, {"textureProperties"})["_MainTex"] = texture;
        }
    }
    if (!material.toon || !original.toon) {
        return;
    }
    if (material.toon->shadeColor != original.toon->shadeColor) {
        ensureObject(properties, {"vectorProperties"})["_ShadeColor"] = toSrgbColor(material.toon->shadeColor, 1);
    }
    if (material.toon->outlineWidth != original.toon->outlineWidth) {
        ensureObject(properties, {"floatProperties"})["_OutlineWidth"] =
            toJsonNumber(material.toon->outlineWidth * 100);
    }
}

/// Returns one entry per written material.
json serializeVrm0Materials(OutputDocument& output) {
    const json coreShader{{"shader", "VRM_USE_GLTFSHADER"},
                          {"renderQueue", -1},
                          {"floatProperties", json::object()},
                          {"vectorProperties", json::object()},
                          {"textureProperties", json::object()},
                          {"keywordMap", json::object()},
                          {"tagMap", json::object()}};
    json list = json::array();
    for (const Material& material : output.model.materials) {
        const SourceObject* source = findVrmSource(output, material.formatData);
        json properties = source != nullptr ? findItem(*source->file->root, {"extensions", "VRM", "materialProperties"},
                                                       source->index)
                                            : json();
        if (source != nullptr && properties.is_object()) {
            output.remapReferences(*source->file, vrm0MaterialReferences, properties);
            updateVrm0Material(output, material, *source, properties);
        } else {
            properties = coreShader;
            output.countDropped("toon material", material.toon ? 1 : 0);
        }
        properties["name"] = material.name;
        list.push_back(std::move(properties));
    }
    while (list.size() < output.uvSetCountOfMaterial.size()) {
        list.push_back(coreShader);
    }
    return list;
}

}  // namespace

Status checkVrmRoles(const Model& model, const SourceLocation& location) {
    std::vector<std::string> missingRoles{"hips", "spine", "head"};
    for (const std::string side : {"left", "right"}) {
        for (const char* part : {"UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand"}) {
            missingRoles.push_back(side + part);
        }
    }
    const json& sourceRoot = getDefinition(findSource(model.formatData));
    const bool isFromVrm = detectVrmVersion(sourceRoot) != VrmVersion::None;
    const std::map<std::string, int> sourceRoles = readHumanoid(sourceRoot);
    std::erase_if(missingRoles, [&](const std::string& role) {
        return model.declaredRoles.contains(role) || (isFromVrm && !sourceRoles.contains(role));
    });
    if (missingRoles.empty()) {
        return {};
    }
    return makeError("vrm.missing-roles", location,
                     "VRM requires a bone for {}. Assign the humanoid roles, or export the model as GLB.",
                     formatList(missingRoles));
}

void writeVrm(OutputDocument& output) {
    const Model& model = output.model;
    const bool isVrm0 = output.vrmVersion == VrmVersion::Vrm0;
    json& vrm = ensureObject(output.root, {"extensions", isVrm0 ? "VRM" : "VRMC_vrm"});
    const SourceObject* source = findVrmSource(output, model.formatData);
    if (source != nullptr) {
        output.remapReferences(*source->file, vrmReferences, vrm);
        scaleEyeOffset(model, *source->file, vrm);
        rotateEyeOffset(model.skeleton, model.declaredRoles, vrm);
    }
    const ModelMetadata original = readMetadata(getDefinition(source));
    if (isVrm0) {
        updateVrm0Metadata(model.metadata, original, ensureObject(vrm, {"meta"}));
        writeVrm0Humanoid(model, ensureObject(vrm, {"humanoid"}));
        writeVrm0Expressions(output, ensureObject(vrm, {"blendShapeMaster"}));
        vrm["materialProperties"] = serializeVrm0Materials(output);
        return;
    }
    vrm.emplace("specVersion", "1.0");
    updateVrm1Metadata(model.metadata, original, output.location.file, ensureObject(vrm, {"meta"}));
    writeVrm1Humanoid(model, ensureObject(vrm, {"humanoid"}));
    writeVrm1Expressions(output, vrm);
}

}  // namespace rigtailor::gltf
