#include "ui/session/Selection.h"

#include "core/base/Text.h"
#include "core/editing/Edit.h"

namespace rigtailor::ui {

Selection::Selection(const Document& document) : m_document(document) {
    connect(&document, &Document::changed, this, &Selection::handleDocumentChange);
}

void Selection::select(AssetId model, BoneIndex bone) {
    selectBones(model, {bone});
}

void Selection::selectBones(AssetId model, std::vector<BoneIndex> bones) {
    m_referencedModel = m_document.findModel(model);
    const int boneCount = m_referencedModel ? m_referencedModel->skeleton.size() : 0;
    std::erase_if(bones, [boneCount](BoneIndex index) { return index < 0 || index >= boneCount; });
    m_references.clear();
    for (const BoneIndex index : bones) {
        m_references.push_back({editing::formatBoneReference(m_referencedModel->skeleton, index), index});
    }
    setState(model, std::move(bones));
}

void Selection::toggleBone(AssetId model, BoneIndex bone) {
    std::vector<BoneIndex> toggled = model == m_model ? m_bones : std::vector<BoneIndex>();
    if (std::erase(toggled, bone) == 0) {
        toggled.push_back(bone);
    }
    selectBones(model, std::move(toggled));
}

void Selection::setState(AssetId model, std::vector<BoneIndex> bones) {
    if (model != m_model || bones != m_bones) {
        m_model = model;
        m_bones = std::move(bones);
        emit changed();
    }
}

void Selection::selectBoneByName(std::string_view name) {
    const auto loaded = m_document.findModel(m_model);
    BoneIndex found = loaded ? loaded->skeleton.find(name).value_or(noBone) : noBone;
    // If `name` comes from a reply, its invalid UTF-8 bytes were replaced, so compare sanitized names.
    for (BoneIndex bone = 0; loaded && found == noBone && bone < loaded->skeleton.size(); ++bone) {
        if (toValidUtf8(loaded->skeleton.bones[bone].name) == name) {
            found = bone;
        }
    }
    select(m_model, found);
}

void Selection::handleDocumentChange() {
    const Project& project = m_document.project();
    if (project.find(m_model) == nullptr) {
        select(project.models.empty() ? 0 : project.models.back().id);
        return;
    }
    const auto loaded = m_document.findModel(m_model);
    if (!loaded) {
        setState(m_model, {});
        return;
    }
    const Skeleton& skeleton = loaded->skeleton;
    const bool hasSameHierarchy =
        m_referencedModel &&
        std::ranges::equal(skeleton.bones, m_referencedModel->skeleton.bones, {}, &Bone::parent, &Bone::parent);
    std::vector<BoneIndex> found;
    for (BoneReference& reference : m_references) {
        reference.index =
            editing::findBone(skeleton, reference.text).value_or(hasSameHierarchy ? reference.index : noBone);
        if (reference.index != noBone && !std::ranges::contains(found, reference.index)) {
            reference.text = editing::formatBoneReference(skeleton, reference.index);
            found.push_back(reference.index);
        }
    }
    m_referencedModel = loaded;
    setState(m_model, std::move(found));
}

}  // namespace rigtailor::ui
