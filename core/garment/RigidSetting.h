#pragma once

#include "core/base/Diagnostic.h"
#include "core/garment/GarmentEdits.h"
#include "core/model/Mesh.h"

namespace rigtailor::garment {

enum class RigidSource { None, Property, Suffix, User };

/// The rigidity setting of one object.
struct RigidSetting {
    RigidValue value = false;  ///< A number is in [0, 1].
    RigidSource source = RigidSource::None;
    bool hasAttribute = false;  ///< Whether a vertex attribute supplied the rigidities.

    /// Returns an empty string unless `value` names a group.
    std::string getGroupName() const;
    bool isGroupedByIsland() const;
};

/// Reads the setting of `mesh`, fills `rigidities` (one per vertex), and warns about likely mistakes:
/// garment.number-as-text, garment.keyword-case, garment.paint-without-colours, garment.lost-suffix,
/// garment.unreadable-setting and garment.unreadable-attribute.
RigidSetting readRigidity(const Mesh& mesh, const std::optional<RigidValue>& userValue, std::span<float> rigidities,
                          const SourceLocation& location, Diagnostics& diagnostics);

/// Stores `value` as a property of `mesh`, and `rigidities` as an attribute if needed, for `readRigidity` to restore.
void writeRigidity(const RigidValue& value, std::span<const float> rigidities, Mesh& mesh);

/// Parses "true" and "false" as booleans and numeric text as a number; any other `text` stays a string.
RigidValue parseRigidValue(std::string_view text);
std::string formatRigidValue(const RigidValue& value);

}  // namespace rigtailor::garment
