#pragma once

#include "core/operations/CommonArguments.h"
#include "core/operations/map/MapAccess.h"

namespace rigtailor::operations {

/// Describes a repeatable ROLE=BONE option. Include this header from source files only.
template <class Owner>
Field<Owner> describeRoleOverrides(RoleOverrides Owner::* member, std::string key = "set",
                                   const std::string& option = "--set", std::string_view modelLabel = "model") {
    return describeArgument(
        member, std::move(key),
        std::format("Override the detected bone for a role of the {}; ROLE= unmaps the role", modelLabel),
        (option + " ROLE=BONE").c_str());
}

}  // namespace rigtailor::operations
