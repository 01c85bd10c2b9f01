#pragma once

#include "core/pose/PoseSources.h"

namespace rigtailor::builtin {

/// The origin of "rifle" and "bat" is the right wrist, in its grip frame; both have the nodes `grip_left` and
/// `grip_right`. The origin of "cap", "top_hat", "glasses", "shoe" and "boot" is their socket. Returns `std::nullopt`
/// for any other `name`.
std::optional<pose::PropModel> createBuiltInProp(std::string_view name);
bool isBuiltInProp(std::string_view name);
std::vector<std::string> getBuiltInPropNames();

}  // namespace rigtailor::builtin
