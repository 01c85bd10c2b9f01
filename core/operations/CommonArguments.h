#pragma once

#include "core/base/SchemaTable.h"
#include "core/operations/Operation.h"

/// Table rows that many arguments structs share. Include this header from source files only.
namespace rigtailor::operations {

/// Describes the argument for `member`, which is required unless it is a `std::optional`.
template <class Owner, class Id>
Field<Owner> describeAssetId(Id Owner::* member) {
    Field<Owner> field = describeArgument(member, "asset_id", "A model of the project, as model.open returns it");
    field.schema.isRequired = !field.schema.isOptional;
    return field;
}

/// Describes the model `path` argument, the alternative to `asset_id`.
template <class Owner>
Field<Owner> describeModelPath(fs::path Owner::* member, const char* syntax = "FILE") {
    return describeArgument(member, "path", "The model file", syntax);
}

template <class Owner>
Field<Owner> describeDryRun(bool Owner::* member) {
    return describeArgument(member, "dry_run", "Report what would be written, and write nothing", "--dry-run");
}

}  // namespace rigtailor::operations
