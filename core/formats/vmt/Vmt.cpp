#include "core/formats/vmt/Vmt.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/base/TextEncoding.h"
#include "core/formats/keyvalues/KeyValues.h"

#include <algorithm>

namespace rigtailor::vmt {
namespace {

using keyvalues::KeyValue;

/// Returns the children of `block` as VMT text, indented by `depth` levels.
std::string formatVmtBlock(const KeyValue& block, size_t depth) {
    const std::string indent(4 * depth, ' ');
    std::string text;
    for (const KeyValue& child : block.children) {
        text += child.isBlock
                    ? std::format("{0}\"{1}\" {{\n{2}{0}}}\n", indent, child.key, formatVmtBlock(child, depth + 1))
                    : std::format("{}\"{}\" \"{}\"\n", indent, child.key, child.value);
    }
    return text;
}

/// Adds the values of `block` that `vmt` does not have yet.
void addVmtParameters(Vmt& vmt, const KeyValue& block) {
    for (const KeyValue& child : block.children) {
        if (!child.isBlock) {
            vmt.parameters.emplace(toLowerCase(child.key), child.value);
        }
    }
    if (vmt.proxies.empty()) {
        vmt.proxies = formatVmtBlock(block.getChild("proxies"), 2);
    }
}

/// Returns whether the block `name` overrides the base parameters, as patch and DirectX 9 blocks do.
bool isOverridingBlock(const std::string& name) {
    return name == "insert" || name == "replace" || name.ends_with("_dx9") || name.starts_with(">=dx9");
}

}  // namespace

std::string_view Vmt::getString(const std::string& name) const {
    const auto found = parameters.find(name);
    return found == parameters.end() ? std::string_view() : trimWhitespace(found->second);
}

double Vmt::getNumber(const std::string& name, double fallback) const {
    return parseNumber(getString(name)).value_or(fallback);
}

std::optional<Vector3f> Vmt::getColor(const std::string& name) const {
    std::string value(getString(name));
    const double maxValue = value.starts_with('{') ? 255 : 1;
    std::ranges::replace_if(value, [](char byte) { return std::string_view("[]{}\t").contains(byte); }, ' ');
    std::vector<std::string_view> tokens = split(value, ' ');
    std::erase(tokens, "");
    if (tokens.size() != 1 && tokens.size() < 3) {
        return std::nullopt;
    }
    Vector3f channels;
    for (int channel = 0; channel < 3; ++channel) {
        const std::optional<double> level = parseNumber(tokens[tokens.size() == 1 ? 0 : channel]);
        if (!level) {
            return std::nullopt;
        }
        channels[channel] = static_cast<float>(std::clamp(*level / maxValue, 0.0, 1.0));
    }
    return channels;
}

Result<Vmt> parseVmt(std::string bytes, const fs::path& file) {
    RT_TRY(const DecodedText decoded, decodeTextChecked(std::move(bytes), file));
    const Result<KeyValue> root = keyvalues::parseKeyValues(decoded.text, file);
    if (!root) {
        Diagnostic error = root.error();
        error.code = error.code == "keyvalues.syntax" ? "vmt.syntax" : error.code;
        return error;
    }
    if (root->children.empty() || !root->children.front().isBlock) {
        return makeError("vmt.syntax", {file, 1},
                         "A material starts with its shader's name and a '{{'. Correct the material in a text editor.");
    }
    const KeyValue& material = root->children.front();
    Vmt vmt{toLowerCase(material.key)};
    for (const KeyValue& child : material.children) {
        if (isOverridingBlock(toLowerCase(child.key))) {
            addVmtParameters(vmt, child);
        }
    }
    addVmtParameters(vmt, material);
    return vmt;
}

}  // namespace rigtailor::vmt
