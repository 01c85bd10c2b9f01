#include "core/formats/gltf/writing/SourceSpace.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

/// The paths of the lengths in cameras, lights and materials.
constexpr std::string_view lengthPaths[] = {"perspective/znear",
                                            "perspective/zfar",
                                            "orthographic/znear",
                                            "orthographic/zfar",
                                            "orthographic/xmag",
                                            "orthographic/ymag",
                                            "range",
                                            "extensions/KHR_materials_volume/thicknessFactor",
                                            "extensions/KHR_materials_volume/attenuationDistance"};

}  // namespace

SourceSpace::SourceSpace(const Model& model, const SourceFile& file) : m_file(file) {
    const SourceObject* source = findSource(model.formatData);
    if (source == nullptr || source->file.get() != &file) {
        return;
    }
    const EditedFormatData& edits = getRecordedEdits(model.formatData);
    m_scale = static_cast<float>(edits.scale);
    m_rigidMotion.translation = edits.currentFromSource.translation().cast<float>();
    if (const Matrix3d rotation = edits.currentFromSource.linear() / edits.scale; !rotation.isIdentity(1e-6)) {
        m_rigidMotion.rotation = Quaterniond(rotation).normalized().cast<float>();
    }
}

Transform SourceSpace::computeParentFromNode(int node) const {
    Transform transform = m_file.tree.parentFromNode[node];
    transform.translation *= m_scale;
    if (m_file.tree.parents[node] < 0) {
        transform.translation = m_rigidMotion.matrix() * transform.translation;
        transform.rotation = m_rigidMotion.rotation * transform.rotation;
    }
    return transform;
}

Affine3f SourceSpace::computeAnchorFromNode(int node) const {
    Affine3f transform = m_file.anchorFromNode[node];
    transform.translation() *= m_scale;
    return m_file.hasAnchorBone[node] ? transform : Affine3f(m_rigidMotion.matrix() * transform);
}

void SourceSpace::convertKeys(const AnimationChannel& target, int components, Track<float>& keys) const {
    const auto isTargetPath = [&](std::string_view path) { return target.pointer.ends_with("/" + std::string(path)); };
    const bool isTranslation = target.path == "translation" && components == 3;
    const bool isRotation = target.path == "rotation" && components == 4;
    if (isTranslation || std::ranges::any_of(lengthPaths, isTargetPath)) {
        for (float& value : keys.values) {
            value *= m_scale;
        }
    }
    if (target.node < 0 || m_file.tree.parents[target.node] >= 0 || (!isTranslation && !isRotation)) {
        return;
    }
    for (size_t index = 0; index < keys.values.size() / components; ++index) {
        float* numbers = &keys.values[index * components];
        if (isRotation) {
            const Quaternionf rotation = m_rigidMotion.rotation * Quaternionf(numbers);
            std::copy_n(rotation.coeffs().data(), 4, numbers);
            continue;
        }
        Vector3f translation = m_rigidMotion.rotation * Vector3f(numbers[0], numbers[1], numbers[2]);
        if (keys.interpolation != Interpolation::CubicSpline || index % 3 == 1) {
            translation += m_rigidMotion.translation;
        }
        std::copy_n(translation.data(), 3, numbers);
    }
}

void SourceSpace::scaleLengths(json& definition) const {
    if (m_scale == 1) {
        return;
    }
    for (const std::string_view path : lengthPaths) {
        filterPath(definition, path, [&](json& length) {
            length = toJsonNumber(m_scale * getFloat(length, {}, 0));
            return true;
        });
    }
}

}  // namespace rigtailor::gltf
