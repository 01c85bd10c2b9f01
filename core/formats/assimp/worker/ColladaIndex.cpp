#include "core/formats/assimp/worker/ColladaIndex.h"

#include "core/base/Numbers.h"
#include "core/formats/common/TextCursor.h"

namespace rigtailor::assimp {
namespace {

void collectDescendants(XmlNode parent, std::string_view name, std::vector<XmlNode>& found) {
    for (const XmlNode child : parent.children()) {
        if (child.name() == name) {
            found.push_back(child);
        }
        collectDescendants(child, name, found);
    }
}

void visitTokens(XmlNode element, const auto& visit) {
    for (formats::TextCursor cursor(element.child_value()); !cursor.isAtEnd();) {
        visit(cursor.readToken());
    }
}

}  // namespace

XmlNode ColladaIndex::findElement(std::string_view url) const {
    const auto found = elementsById.find(url.substr(url.starts_with('#') ? 1 : 0));
    return found == elementsById.end() ? XmlNode() : found->second;
}

XmlNode ColladaIndex::findInputSource(XmlNode parent, const char* semantic) const {
    return findElement(parent.find_child_by_attribute("input", "semantic", semantic).attribute("source").value());
}

std::vector<XmlNode> listDescendants(XmlNode parent, std::string_view name) {
    std::vector<XmlNode> found;
    collectDescendants(parent, name, found);
    return found;
}

XmlNode findNameArray(XmlNode source) {
    return source.child("Name_array").empty() ? source.child("IDREF_array") : source.child("Name_array");
}

std::vector<std::string> readTokens(XmlNode element) {
    std::vector<std::string> tokens;
    visitTokens(element, [&](std::string_view token) { tokens.emplace_back(token); });
    return tokens;
}

std::vector<double> readNumbers(XmlNode element) {
    std::vector<double> numbers;
    visitTokens(element, [&](std::string_view token) { numbers.push_back(parseNumber(token).value_or(std::nan(""))); });
    return numbers;
}

std::string getDisplayName(XmlNode element) {
    const std::string name = element.attribute("name").value();
    return name.empty() ? element.attribute("id").value() : name;
}

void setAttribute(XmlNode element, const char* name, const std::string& value) {
    element.remove_attribute(name);
    element.append_attribute(name).set_value(value.c_str());
}

void appendInput(XmlNode parent, const char* semantic, const std::string& sourceId) {
    const XmlNode input = parent.append_child("input");
    setAttribute(input, "semantic", semantic);
    setAttribute(input, "source", "#" + sourceId);
}

}  // namespace rigtailor::assimp
