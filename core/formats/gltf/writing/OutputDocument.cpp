#include "core/formats/gltf/writing/OutputDocument.h"

#include "core/formats/gltf/document/Extensions.h"
#include "core/formats/gltf/writing/MaterialWriter.h"
#include "core/formats/gltf/writing/TextureWriter.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

constexpr ReferenceRule extensionReferences[] = {
    {"extensions/KHR_xmp_json_ld", "packet", ObjectKind::XmpPacket, "KHR_xmp_json_ld"},
    {"extensions/KHR_materials_variants/mappings/[]", "material", ObjectKind::VariantMaterial,
     "KHR_materials_variants"},
    {"extensions/KHR_materials_variants/mappings/[]", "variants/[]", ObjectKind::Variant, "KHR_materials_variants"},
    {"extensions/VRMC_node_constraint", "constraint/{}/source", ObjectKind::Node, "VRMC_node_constraint"}};

bool canHoldExtension(VrmVersion version, const std::string& name) {
    if (!isVrmExtension(name)) {
        return true;
    }
    return name == "VRM" ? version == VrmVersion::Vrm0 : version == VrmVersion::Vrm1 && name != "VRMC_vrm_animation";
}

int copyArrayItem(OutputDocument& output, const SourceFile& file, KeyPath ownerPath, const char* arrayName, int index) {
    const json& item = findItem(findMember(*file.root, ownerPath), {arrayName}, index);
    return item.is_object() ? output.appendObject(ownerPath, arrayName, output.copyDefinition(file, item)) : -1;
}

int writeReferencedObject(OutputDocument& output, const SourceFile& file, ObjectKind kind, int index) {
    switch (kind) {
    case ObjectKind::VariantMaterial: {
        const int material = output.resolveReference(file, ObjectKind::Material, index);
        return material >= 0 ? material : copySourceMaterial(output, file, index);
    }
    case ObjectKind::Texture:
        return copySourceTexture(output, file, index);
    case ObjectKind::Image:
        return copySourceImage(output, file, index);
    case ObjectKind::Sampler:
        return copyArrayItem(output, file, {}, "samplers", index);
    case ObjectKind::Variant:
        return copyArrayItem(output, file, {"extensions", "KHR_materials_variants"}, "variants", index);
    case ObjectKind::XmpPacket:
        return copyArrayItem(output, file, {"extensions", "KHR_xmp_json_ld"}, "packets", index);
    default:
        return -1;
    }
}

}  // namespace

void OutputDocument::registerObject(const SourceFile& file, ObjectKind kind, int sourceIndex, int outputIndex) {
    int& written = writtenIndices.try_emplace({&file, kind, sourceIndex}, -1).first->second;
    written = written < 0 ? outputIndex : written;
}

int OutputDocument::resolveReference(const SourceFile& file, ObjectKind kind, int sourceIndex) {
    // Objects may refer to each other in a chain or a cycle, which valid files have at most a few levels of.
    constexpr int maxReferenceDepth = 16;
    if (referenceDepth == maxReferenceDepth) {
        return -1;
    }
    const auto [entry, isNew] = writtenIndices.try_emplace({&file, kind, sourceIndex}, -1);
    if (isNew) {
        ++referenceDepth;
        entry->second = writeReferencedObject(*this, file, kind, sourceIndex);
        --referenceDepth;
    }
    return entry->second;
}

void OutputDocument::remapReferences(const SourceFile& file, std::span<const ReferenceRule> rules, json& value) {
    for (const ReferenceRule& rule : rules) {
        bool hasRemovedOwner = false;
        filterPath(value, rule.owner, [&](json& owner) {
            bool isResolved = true;
            filterPath(owner, rule.field, [&](json& reference) {
                if (const int index = getInteger(reference, {}); index >= 0) {
                    const int resolved = resolveReference(file, rule.kind, index);
                    reference = resolved;
                    isResolved = isResolved && resolved >= 0;
                }
                return true;
            });
            countDropped(rule.feature, isResolved ? 0 : 1);
            hasRemovedOwner = hasRemovedOwner || !isResolved;
            return isResolved;
        });
        // The schemas forbid empty arrays.
        if (hasRemovedOwner && rule.owner.ends_with("/[]")) {
            filterPath(value, rule.owner.substr(0, rule.owner.rfind('/')), std::not_fn(&json::empty));
        }
    }
}

json OutputDocument::copyDefinition(const SourceFile& file, const json& definition) {
    sourceFiles.insert(&file);
    json copy = definition.is_object() ? definition : json::object();
    if (copy.contains("extensions")) {
        remapReferences(file, extensionReferences, copy);
        filterExtensions(copy, [&](const std::string& name, const json&) {
            // The packets of KHR_xmp are copied with the root, so only indices from the model's file stay valid.
            const SourceObject* rootSource = findSource(model.formatData);
            const bool isKept = name == "KHR_xmp" ? rootSource != nullptr && rootSource->file.get() == &file
                                                  : canHoldExtension(vrmVersion, name);
            countDropped(name, isKept ? 0 : 1);
            return isKept;
        });
    }
    return copy;
}

json OutputDocument::copyDefinition(const SourceObject* source) {
    return source != nullptr ? copyDefinition(*source->file, *source->definition) : json::object();
}

int OutputDocument::appendObject(KeyPath ownerPath, const char* arrayName, json item) {
    json& array = ensureObject(root, ownerPath)[arrayName];
    array.push_back(std::move(item));
    return static_cast<int>(array.size()) - 1;
}

void OutputDocument::countDropped(const std::string& feature, size_t count) {
    if (count > 0) {
        report.dropped[feature] += count;
    }
}

}  // namespace rigtailor::gltf
