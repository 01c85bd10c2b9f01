#pragma once

#include "ui/session/Document.h"

namespace rigtailor::ui {

/// The selected model and its selected bones. After an edit or a reload, each bone is reselected by name, or by index
/// if it was renamed. A deleted bone is reselected if it reappears before the selection is changed.
class Selection : public QObject {
    Q_OBJECT
public:
    explicit Selection(const Document& document);

    /// Returns 0 only if the project is empty.
    AssetId model() const { return m_model; }
    /// Returns the active bone, which is the last of `bones`, or `noBone`.
    BoneIndex bone() const { return m_bones.empty() ? noBone : m_bones.back(); }
    const std::vector<BoneIndex>& bones() const { return m_bones; }

    void select(AssetId model, BoneIndex bone = noBone);
    /// Ignores indices that are out of range. `bones` must have no duplicates.
    void selectBones(AssetId model, std::vector<BoneIndex> bones);
    /// Deselects `bone` if it is selected, and otherwise adds it as the active bone.
    void toggleBone(AssetId model, BoneIndex bone);

    /// Selects the bone `name` in the current model. An unknown `name` clears the bone selection.
    void selectBoneByName(std::string_view name);

signals:
    void changed();

private:
    struct BoneReference {
        std::string text;          ///< For `editing::findBone`.
        BoneIndex index = noBone;  ///< In `m_referencedModel`; `noBone` if that has no such bone.
    };

    void handleDocumentChange();
    void setState(AssetId model, std::vector<BoneIndex> bones);

    const Document& m_document;
    AssetId m_model = 0;
    std::vector<BoneIndex> m_bones;
    std::vector<BoneReference> m_references;
    std::shared_ptr<const Model> m_referencedModel;
};

}  // namespace rigtailor::ui
