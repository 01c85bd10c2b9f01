#pragma once

#include "core/operations/map/MapOperations.h"

namespace rigtailor::operations {

/// Uncommitted edits to a model's stored map. The stored detection is always valid for the file.
class MapTransaction {
public:
    explicit MapTransaction(LoadedModel loaded);

    const LoadedModel& loaded() const { return m_loaded; }
    const Model& model() const { return *m_loaded.asset->model; }
    const MapBoneNames& names() const { return m_names; }
    StoredMap& storedMap() { return *m_loaded.settings.map; }

    const EffectiveMap& originalMap() const { return m_original; }

    void redetectMap() { storeDetection(m_original.match.map); }

    /// Assigns `bone` (or `noBone`) to `role`. Stores an override unless `bone` was detected with high confidence.
    void assignRole(humanoid::Role role, BoneIndex bone);

    /// Assigns each role in which `map` differs from `originalMap`. Does not confirm low-confidence detections.
    void assignChangedRoles(const humanoid::HumanoidMap& map);

    /// Swaps the left and right roles, including overrides whose bones are missing.
    void swapSides();

    /// Replaces the overrides and profile with those of the JSON map `file`. Missing bones are kept as overrides; fails
    /// if most bones are missing.
    Status loadFile(const fs::path& file);

private:
    void storeDetection(const humanoid::HumanoidMap& detected);
    void overrideUnlessDetected(humanoid::Role role, BoneIndex bone);

    LoadedModel m_loaded;
    MapBoneNames m_names;
    EffectiveMap m_original;
};

/// Computes the effective map of `loaded`, and appends its diagnostics to `context`.
Result<MapReply> createMapReply(Context& context, const LoadedModel& loaded, const RoleNames& extraOverrides = {});

}  // namespace rigtailor::operations
