#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace rigtailor::mdl {

struct FlexController {
    std::string name;
    std::string group;
    double min = 0;
    double max = 1;
};

/// The values are those stored in an MDL.
enum class FlexOpcode {
    Constant = 1,
    Controller = 2,
    Flex = 3,
    Add = 4,
    Subtract = 5,
    Multiply = 6,
    Divide = 7,
    Negate = 8,
    Max = 13,
    Min = 14,
    NegativeHalf = 15,
    PositiveHalf = 16,
    NWay = 17,
    Product = 18,
    Dominate = 19,
    LowerEyelid = 20,
    UpperEyelid = 21,
};

struct FlexOperation {
    FlexOpcode opcode = FlexOpcode::Constant;
    double operand = 0;  ///< A constant, a controller or flex index, or an argument count.
};

/// A postfix expression that gives the value of one flex.
struct FlexRule {
    int flex = 0;
    std::vector<FlexOperation> operations;
};

/// Maps flex controller values to flex values.
struct FlexRules {
    std::vector<std::string> flexNames;
    std::vector<FlexController> controllers;
    std::vector<FlexRule> rules;  ///< In evaluation order.

    /// These ignore letter case, and return -1 for an unknown `name`.
    int findFlex(std::string_view name) const;
    int findController(std::string_view name) const;

    int findOrAddFlex(std::string_view name);
};

/// Maps the value of a flex to the weight of one morph target.
struct FlexStage {
    int flex = 0;  ///< Index into `FlexRules::flexNames`.
    /// The weight rises from 0 to 1 between the first two values, and falls to 0 between the last two.
    std::array<double, 4> ramp{0, 1, 10, 11};
};

/// Controller values by `FlexController::name`. A missing controller has the value in its range that is nearest to 0.
using FlexValues = std::map<std::string, double>;

double getControllerValue(const FlexController& controller, const FlexValues& values);

/// Returns one value per flex name. A flex without a rule is 0, and so is any operand that a malformed rule lacks.
std::vector<double> evaluateFlexRules(const FlexRules& rules, const FlexValues& values);

/// Returns the weight of `value` on the trapezoid `ramp`; see `FlexStage::ramp`.
double evaluateRamp(const std::array<double, 4>& ramp, double value);

}  // namespace rigtailor::mdl
