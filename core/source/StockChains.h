#pragma once

#include <array>
#include <string_view>

namespace rigtailor::source {

struct StockChain {
    std::string_view name;
    std::string_view endBone;
    std::string_view knee;
};

/// The stock animations address IK chains by index, so these must be a model's first four, in this order.
inline constexpr std::array<StockChain, 4> stockChains{{{"rhand", "ValveBiped.Bip01_R_Hand", "0.707 0.707 0"},
                                                        {"lhand", "ValveBiped.Bip01_L_Hand", "0.707 0.707 0"},
                                                        {"rfoot", "ValveBiped.Bip01_R_Foot", "0.707 -0.707 0"},
                                                        {"lfoot", "ValveBiped.Bip01_L_Foot", "0.707 -0.707 0"}}};

}  // namespace rigtailor::source
