#include "core/garment/GarmentSettings.h"

#include "core/base/SchemaTable.h"

namespace rigtailor::garment {
namespace {

struct NamedShapeWeight {
    std::string name;
    float weight = 0;

    static const Schema& getSchema();
};

struct NamedObjectEdits {
    std::string name;
    ObjectEdits edits;

    static const Schema& getSchema();
};

RT_SCHEMA(NamedShapeWeight, describeField(&T::name, "name").required(),
          describeField(&T::weight, "weight").range(-maxShapeWeight, maxShapeWeight).required())
RT_SCHEMA(NamedObjectEdits, describeField(&T::name, "name").required(), flattenFields(&T::edits))

/// Describes a map that is stored as an array of `Entry`, a struct of a name and a value.
template <class Entry, class Owner, class Map>
Field<Owner> describeNamedEntries(Map Owner::* member, const char* key) {
    using Entries = std::vector<Entry>;
    Field<Owner> field{reflection::describeType<Entries>()};
    field.schema.key = key;
    field.schema.getMember = describeField(member, key).schema.getMember;
    field.schema.read = [](const Schema& schema, const Json& json, void* map) {
        Entries entries;
        reflection::readValue<Entries>(schema, json, &entries);
        for (auto& [name, value] : entries) {
            (*static_cast<Map*>(map))[name] = std::move(value);
        }
    };
    field.schema.write = [](const Schema& schema, const void* map, Json& json) {
        Entries entries;
        for (const auto& [name, value] : *static_cast<const Map*>(map)) {
            entries.push_back({name, value});
        }
        reflection::writeValue<Entries>(schema, &entries, json);
    };
    return field;
}

Field<ObjectEdits> describeRigidValue() {
    Field<ObjectEdits> field = describeField(&ObjectEdits::rigid, "rigid");
    Schema& rigidity = field.schema.children[1];
    rigidity.minimum = 0;
    rigidity.maximum = 1;
    return field;
}

}  // namespace

RT_SCHEMA(RigidityStroke,
          describeField(&T::restPoints, "points")
              .count(1, 10'000)
              .range(-maxSettingMagnitude, maxSettingMagnitude, "m")
              .required(),
          describeField(&T::radius, "radius").range(0.0001, 100).required(),
          describeField(&T::rigidity, "dial").range(0, 1).required())
RT_SCHEMA(PartAdjustment, describeField(&T::restAnchor, "anchor").required(),
          describeField(&T::scale, "factor").range(1, 2).required(),
          describeField(&T::restTranslation, "shift").required())
RT_SCHEMA(ObjectEdits, describeRigidValue(), describeField(&T::strokes, "strokes"),
          describeField(&T::adjustments, "growths"))
RT_SCHEMA(FitOptions, describeNamedEntries<NamedShapeWeight>(&T::shape, "shape"),
          describeField(&T::rigidWeights, "rigid_weights").values({"average", "dominant"}),
          describeField(&T::inpaints, "inpaint"), describeField(&T::scalesOffsets, "scale_offsets"))
RT_SCHEMA(GarmentSettings, describeField(&T::role, "role").values({"auto", "body", "target", "garment", "none"}),
          flattenFields(&T::options), describeNamedEntries<NamedObjectEdits>(&T::edits, "objects"))

Status validateRigidValue(const std::optional<RigidValue>& value) {
    if (value == RigidValue("")) {
        return makeError("settings.bad-value", {},
                         "'rigid' is empty. Give true, false, a number, parts, paint or a group's name.");
    }
    return validateSettings(ObjectEdits::getSchema(), serialize(ObjectEdits{.rigid = value}));
}

}  // namespace rigtailor::garment
