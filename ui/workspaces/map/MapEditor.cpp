#include "ui/workspaces/map/MapEditor.h"

#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {

using namespace operations;
using namespace humanoid;

MapEditor::MapEditor(EditorContext& context, QObject* parent) : QObject(parent), m_context(context) {
    context.connectRefresh(this, &MapEditor::syncWithContext);
    // On a reload, `Playback::changed` is emitted first and triggers a redraw, so synchronize on that signal.
    connect(&context.playback, &Playback::changed, this, &MapEditor::syncWithContext);
    connect(&context.selection, &Selection::changed, this, [this] {
        const BoneIndex bone = m_context.selection.bone();
        if (!m_isWaitingForBone && bone != noBone && bone != map()[m_role]) {
            m_role = map().findRole(bone).value_or(m_role);
            emit roleChanged();
        }
    });
}

void MapEditor::syncWithContext() {
    const AssetId selected = m_context.selection.model();
    const auto asset = m_context.document.findAsset(selected);
    const ProjectModel settings = asset ? *m_context.document.project().find(selected) : ProjectModel();
    if (asset == m_asset && settings == m_settings) {
        return;
    }
    const bool isOtherModel = settings.id != m_settings.id || settings.path != m_settings.path;
    m_asset = asset;
    m_settings = settings;
    m_names = asset ? std::optional(MapBoneNames(model().skeleton)) : std::nullopt;
    m_resolvedMap = asset ? *computeEffectiveMap(*asset, settings) : EffectiveMap();
    if (isOtherModel) {
        m_isWaitingForBone = false;
        m_lastVisited = initialVisitKey;
        m_role = std::ranges::min(getAllRoles(), {},
                                  [this](Role role) { return std::min(getRoleState(role), RoleState::Empty); });
    }
    emit mapChanged();
    emit roleChanged();
}

const Diagnostic* MapEditor::findDiagnostic(Role role) const {
    if (!map().hasRole(role)) {
        return nullptr;
    }
    const Diagnostics& diagnostics = m_resolvedMap.diagnostics;
    const auto found = std::ranges::find(diagnostics, model().skeleton.bones[map()[role]].name, &Diagnostic::bone);
    return found == diagnostics.end() ? nullptr : &*found;
}

RoleState MapEditor::getRoleState(Role role) const {
    if (!map().hasRole(role)) {
        return isRequired(role, m_resolvedMap.profile) ? RoleState::Missing : RoleState::Empty;
    }
    if (const Diagnostic* diagnostic = findDiagnostic(role)) {
        return diagnostic->severity == Severity::Error ? RoleState::Invalid : RoleState::LowConfidence;
    }
    return m_resolvedMap.hasLowConfidence(role) ? RoleState::LowConfidence
           : m_resolvedMap.isOverridden[role]   ? RoleState::Overridden
                                                : RoleState::Detected;
}

std::vector<BoneCandidate> MapEditor::getCandidates() const {
    const RoleMatch& match = m_resolvedMap.match.roles[m_role];
    std::vector<BoneCandidate> best = match.alternatives;
    if (match.selected.bone != noBone) {
        best.insert(best.begin(), match.selected);
    }
    best.resize(std::min<size_t>(best.size(), 3));
    return best;
}

void MapEditor::beginPicking(Role role) {
    m_role = role;
    m_lastVisited = {getRoleState(role), role};
    m_isWaitingForBone = true;
    m_context.selection.select(id(), map()[role]);
    emit roleChanged();
}

void MapEditor::endPicking() {
    if (std::exchange(m_isWaitingForBone, false)) {
        emit roleChanged();
    }
}

std::optional<Role> MapEditor::findNextUnmappedRole() const {
    std::set<VisitKey> pendingRoles;
    for (const Role role : getAllRoles()) {
        if (getRoleState(role) <= RoleState::Empty) {
            pendingRoles.emplace(getRoleState(role), role);
        }
    }
    if (pendingRoles.empty()) {
        return std::nullopt;
    }
    const auto next = pendingRoles.upper_bound(m_lastVisited);
    return (next == pendingRoles.end() ? pendingRoles.begin() : next)->second;
}

void MapEditor::assignBone(BoneIndex bone) {
    endPicking();
    runEdit(
        bindOperation(operations::assignBone, {id(), getRoleName(m_role), names().getDisplayName(bone), m_isMirroring}),
        true);
    m_context.selection.select(id(), map()[m_role]);
}

void MapEditor::restoreDetectedBone() {
    endPicking();
    const auto isCurrent = [this](std::optional<Role> role) {
        return role == m_role || (m_isMirroring && role == getMirrorRole(m_role));
    };
    RoleOverrides clearedOverrides;
    for (const Role role : getAllRoles()) {
        // Also restore any role that was cleared when its bone was assigned to the current role.
        if (isCurrent(role) || (!map().hasRole(role) && m_resolvedMap.detected.hasRole(role) &&
                                isCurrent(map().findRole(m_resolvedMap.detected[role])))) {
            clearedOverrides.emplace_back(getRoleName(role), std::nullopt);
        }
    }
    editMap(setMap, {.overrides = std::move(clearedOverrides)});
    m_context.selection.select(id(), map()[m_role]);
}

void MapEditor::runEdit(Operation edit, bool reportsClearedRoles) {
    const EffectiveMap before = m_resolvedMap;
    const OperationResult result = m_context.document.run(std::move(edit));
    if (result.isError()) {
        return;
    }
    const bool isSame = before.map == map() && before.isOverridden == m_resolvedMap.isOverridden &&
                        before.profile == m_resolvedMap.profile;
    QString message = isSame ? tr("The map is unchanged.")
                             : tr("Done: %1.").arg(toQString(m_context.document.session().history().undoLabel()));
    for (const Role role : getAllRoles()) {
        if (reportsClearedRoles && role != m_role && before.map.hasRole(role) && !map().hasRole(role)) {
            message += ' ' + tr("The %1 is now empty.").arg(toQString(formatRole(role)));
        }
    }
    for (const Diagnostic& diagnostic : result.diagnostics) {
        message += diagnostic.code == "map.no-twin" ? ' ' + toQString(diagnostic.message) : QString();
    }
    emit m_context.statusPosted(message);
}

}  // namespace rigtailor::ui::workspaces
