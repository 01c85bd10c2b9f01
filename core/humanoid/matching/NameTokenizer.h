#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rigtailor::humanoid {

/// Splits `name` into lowercase words and numbers, without its namespace ("rig:"), at separators, digits and case
/// changes. Undelimited text ("lthigh", Japanese) is segmented with the vocabulary where possible. Full-width letters
/// and digits are converted to ASCII.
std::vector<std::string> splitBoneName(std::string_view name);

}  // namespace rigtailor::humanoid
