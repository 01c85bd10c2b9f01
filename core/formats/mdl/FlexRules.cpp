#include "core/formats/mdl/FlexRules.h"

#include "core/base/Text.h"

#include <algorithm>
#include <cmath>

namespace rigtailor::mdl {
namespace {

class FlexEvaluator {
public:
    FlexEvaluator(const FlexRules& rules, const FlexValues& values)
        : m_controllers(rules.controllers), m_flexValues(rules.flexNames.size()) {
        for (const FlexController& controller : m_controllers) {
            m_controllerValues.push_back(getControllerValue(controller, values));
        }
    }

    void evaluateRule(const FlexRule& rule) {
        m_stack.clear();
        for (const FlexOperation& operation : rule.operations) {
            m_stack.push_back(evaluateOperation(operation));
        }
        const double value = popValue();
        m_flexValues[rule.flex] = std::isfinite(value) ? value : 0;
    }

    std::vector<double> takeFlexValues() && { return std::move(m_flexValues); }

private:
    static double getElement(std::span<const double> values, double index) {
        return index >= 0 && index < static_cast<double>(values.size()) ? values[static_cast<size_t>(index)] : 0;
    }

    /// Returns the position of controller `index` in its range, from 0 to 1, or `fallback` if there is none.
    double getFraction(double index, double fallback) const {
        if (!(index >= 0 && index < static_cast<double>(m_controllers.size()))) {
            return fallback;
        }
        const FlexController& controller = m_controllers[static_cast<size_t>(index)];
        const double range = controller.max - controller.min;
        return range == 0 ? fallback : (getElement(m_controllerValues, index) - controller.min) / range;
    }

    double popValue() {
        if (m_stack.empty()) {
            return 0;
        }
        const double value = m_stack.back();
        m_stack.pop_back();
        return value;
    }

    double popProduct(double count) {
        double product = 1;
        for (int index = 0; index < count && !m_stack.empty(); ++index) {
            product *= popValue();
        }
        return product;
    }

    double evaluateNWay(double controller) {
        const double selector = getElement(m_controllerValues, popValue());
        std::array<double, 4> ramp{};
        for (double& value : ramp | std::views::reverse) {
            value = popValue();
        }
        return evaluateRamp(ramp, selector) * getElement(m_controllerValues, controller);
    }

    double evaluateEyelid(double balanceController, bool isUpper) {
        const double closure = getFraction(popValue(), 0);
        popValue();  // The blink controller, which the engine does not use.
        const double gaze = 2 * getFraction(popValue(), 0.5) - 1;
        const double balance = getFraction(balanceController, 0);
        return closure * (isUpper ? balance * (1 + std::min(gaze, 0.0)) : (1 - balance) * (1 - std::max(gaze, 0.0)));
    }

    double evaluateBinary(FlexOpcode opcode) {
        const double right = popValue();
        const double left = popValue();
        switch (opcode) {
        case FlexOpcode::Add:
            return left + right;
        case FlexOpcode::Subtract:
            return left - right;
        case FlexOpcode::Multiply:
            return left * right;
        case FlexOpcode::Divide:
            return right > 1e-4 ? left / right : 0;
        case FlexOpcode::Max:
            return std::max(left, right);
        case FlexOpcode::Min:
            return std::min(left, right);
        default:
            return 0;
        }
    }

    double evaluateOperation(const FlexOperation& operation) {
        using enum FlexOpcode;
        switch (operation.opcode) {
        case Constant:
            return operation.operand;
        case Controller:
            return getElement(m_controllerValues, operation.operand);
        case Flex:
            return getElement(m_flexValues, operation.operand);
        case Negate:
            return -popValue();
        case NegativeHalf:
            return std::clamp(-getElement(m_controllerValues, operation.operand), 0.0, 1.0);
        case PositiveHalf:
            return std::clamp(getElement(m_controllerValues, operation.operand), 0.0, 1.0);
        case NWay:
            return evaluateNWay(operation.operand);
        case Product:
            return popProduct(operation.operand);
        case Dominate: {
            const double suppression = popProduct(operation.operand);
            return popValue() * (1 - suppression);
        }
        case LowerEyelid:
        case UpperEyelid:
            return evaluateEyelid(operation.operand, operation.opcode == UpperEyelid);
        default:
            return evaluateBinary(operation.opcode);
        }
    }

    std::span<const FlexController> m_controllers;
    std::vector<double> m_controllerValues;
    std::vector<double> m_flexValues;
    std::vector<double> m_stack;
};

}  // namespace

int FlexRules::findFlex(std::string_view name) const {
    const auto found = std::ranges::find_if(flexNames, std::bind_front(equalsIgnoringCase, name));
    return found == flexNames.end() ? -1 : static_cast<int>(found - flexNames.begin());
}

int FlexRules::findController(std::string_view name) const {
    const auto found =
        std::ranges::find_if(controllers, std::bind_front(equalsIgnoringCase, name), &FlexController::name);
    return found == controllers.end() ? -1 : static_cast<int>(found - controllers.begin());
}

int FlexRules::findOrAddFlex(std::string_view name) {
    if (const int index = findFlex(name); index >= 0) {
        return index;
    }
    flexNames.emplace_back(name);
    return static_cast<int>(flexNames.size()) - 1;
}

double getControllerValue(const FlexController& controller, const FlexValues& values) {
    const auto found = values.find(controller.name);
    const auto [low, high] = std::minmax(controller.min, controller.max);
    return std::clamp(found == values.end() ? 0.0 : found->second, low, high);
}

std::vector<double> evaluateFlexRules(const FlexRules& rules, const FlexValues& values) {
    FlexEvaluator evaluator(rules, values);
    for (const FlexRule& rule : rules.rules) {
        evaluator.evaluateRule(rule);
    }
    return std::move(evaluator).takeFlexValues();
}

double evaluateRamp(const std::array<double, 4>& ramp, double value) {
    const auto [start, peak, tail, end] = ramp;
    if (value >= peak && value <= tail) {
        return 1;
    }
    if (value <= start || value >= end) {
        return 0;
    }
    return value < peak ? (value - start) / (peak - start) : (end - value) / (end - tail);
}

}  // namespace rigtailor::mdl
