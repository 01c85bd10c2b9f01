#include "core/formats/studio/DmxDocument.h"

#include <algorithm>

namespace rigtailor::studio {

const DmxAttribute& DmxElement::findAttribute(std::initializer_list<std::string_view> names) const {
    static const DmxAttribute emptyAttribute;
    for (const std::string_view key : names) {
        if (const auto found = std::ranges::find(attributes, key, &DmxAttribute::name); found != attributes.end()) {
            return *found;
        }
    }
    return emptyAttribute;
}

double DmxElement::getNumber(std::initializer_list<std::string_view> names, double fallback) const {
    const std::vector<double>& numbers = findAttribute(names).numbers;
    return numbers.empty() ? fallback : numbers.front();
}

std::string_view DmxElement::getString(std::string_view attributeName) const {
    const std::vector<std::string_view>& strings = findAttribute({attributeName}).strings;
    return strings.empty() ? "" : strings.front();
}

const DmxElement* DmxDocument::findChild(const DmxElement* owner, std::string_view attributeName) const {
    const std::vector<const DmxElement*> found = getChildren(owner, attributeName);
    return found.empty() ? nullptr : found.front();
}

std::vector<const DmxElement*> DmxDocument::getChildren(const DmxElement* owner, std::string_view attributeName) const {
    std::vector<const DmxElement*> found;
    if (owner != nullptr) {
        for (const int index : owner->findAttribute({attributeName}).elements) {
            found.push_back(index < 0 ? nullptr : &elements[index]);
        }
    }
    return found;
}

Diagnostic DmxDocument::makeParseError(std::string_view cause, int line) const {
    return makeError("dmx.damaged", {file, line}, "{}. The file is truncated or malformed: copy or export it again.",
                     cause);
}

}  // namespace rigtailor::studio
