#pragma once

#include "core/operations/map/MapOperations.h"
#include "ui/session/EditorContext.h"

namespace rigtailor::ui::workspaces {

/// The mapping state of a role, in descending order of severity.
enum class RoleState { Missing, Invalid, LowConfidence, Empty, Overridden, Detected };

/// The selected model's humanoid map and the current role, shared by the workspace's widgets.
class MapEditor : public QObject {
    Q_OBJECT
public:
    MapEditor(EditorContext& context, QObject* parent);

    /// Whether a model is selected and loaded. If not, the map is empty, and `model` and `names` must not be called.
    bool hasModel() const { return m_asset != nullptr; }
    AssetId id() const { return m_settings.id; }
    const fs::path& path() const { return m_settings.path; }
    const Model& model() const { return *m_asset->model; }
    const operations::MapBoneNames& names() const { return *m_names; }
    const operations::EffectiveMap& resolvedMap() const { return m_resolvedMap; }
    const humanoid::HumanoidMap& map() const { return m_resolvedMap.map; }
    StoredMap storedMap() const { return m_settings.map.value_or(StoredMap()); }

    RoleState getRoleState(humanoid::Role role) const;
    /// Returns the most severe diagnostic on the bone of `role`, or null.
    const Diagnostic* findDiagnostic(humanoid::Role role) const;
    /// Returns the matcher's top three bones for the current role, best first.
    std::vector<humanoid::BoneCandidate> getCandidates() const;

    humanoid::Role role() const { return m_role; }
    /// Whether the next clicked bone is assigned to the current role.
    bool isWaitingForBone() const { return m_isWaitingForBone; }
    /// Makes `role` current, selects its bone, and waits for a bone click.
    void beginPicking(humanoid::Role role);
    void endPicking();

    /// Returns the next role to review, in the order missing, invalid, low-confidence, empty.
    std::optional<humanoid::Role> findNextUnmappedRole() const;

    void setMirroring(bool isMirroring) { m_isMirroring = isMirroring; }
    /// Assigns `bone`, which may be `noBone`, to the current role.
    void assignBone(BoneIndex bone);
    void restoreDetectedBone();

    /// Runs `function` with the model's ID as `arguments.assetId`, and reports the result in the status bar.
    template <class Arguments>
    void editMap(operations::OperationFunction<operations::MapReply, Arguments> function,
                 std::type_identity_t<Arguments> arguments = {}) {
        arguments.assetId = id();
        runEdit(operations::bindOperation(function, std::move(arguments)), false);
    }

signals:
    /// Emitted when the model or its map changes, before `roleChanged`.
    void mapChanged();
    void roleChanged();

private:
    /// Unresolved roles are visited in ascending key order, with wraparound.
    using VisitKey = std::pair<RoleState, humanoid::Role>;
    static constexpr VisitKey initialVisitKey{RoleState::Detected, humanoid::Role::Hips};

    void syncWithContext();
    void runEdit(operations::Operation edit, bool reportsClearedRoles);

    EditorContext& m_context;
    std::shared_ptr<const Asset> m_asset;
    ProjectModel m_settings;
    std::optional<operations::MapBoneNames> m_names;
    operations::EffectiveMap m_resolvedMap;
    humanoid::Role m_role = humanoid::Role::Hips;
    VisitKey m_lastVisited = initialVisitKey;
    bool m_isWaitingForBone = false;
    bool m_isMirroring = false;
};

}  // namespace rigtailor::ui::workspaces
