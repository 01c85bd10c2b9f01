#include "core/formats/vrd/Vrd.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/base/TextEncoding.h"

#include <algorithm>

namespace rigtailor::vrd {
namespace {

struct VrdLine {
    std::vector<std::string_view> tokens;
    SourceLocation location;

    Diagnostic makeLineError(std::string_view cause) const {
        return makeError("vrd.bad-line", location, "{} {}. Correct this line.", tokens.front().substr(0, 40), cause);
    }

    Result<std::vector<double>> parseNumbers(size_t count) const {
        std::vector<double> values;
        for (size_t index = 1; index <= count; ++index) {
            const std::optional<double> value = index < tokens.size() ? parseNumber(tokens[index]) : std::nullopt;
            if (!value || std::abs(*value) > 1e9) {
                return makeLineError(std::format("needs {} numbers", count));
            }
            values.push_back(*value);
        }
        return values;
    }
};

std::vector<std::string_view> tokenizeVrdLine(std::string_view line) {
    std::vector<std::string_view> tokens;
    for (line = trimWhitespace(line.substr(0, line.find("//"))); !line.empty() && line[0] != '#' && line[0] != ';';) {
        const auto end = std::ranges::find_if(line, [](unsigned char byte) { return byte <= ' '; });
        tokens.emplace_back(line.begin(), end);
        line = trimWhitespace(line.substr(tokens.back().size()));
    }
    return tokens;
}

Eigen::Quaterniond eulerDegreesToQuaternion(const double* degrees) {
    return Eigen::Quaterniond(eulerToRotation(Vector3d(degrees) * toRadians(1.0)));
}

Status readHelperSetting(const VrdLine& line, const std::string& keyword, VrdHelper& helper, Vector3d& base) {
    if (keyword == "<basepos>") {
        RT_TRY(const auto values, line.parseNumbers(3));
        base = Vector3d(values.data());
    } else if (keyword == "<display>") {
        RT_TRY(const auto values, line.parseNumbers(4));
        helper.controlOffsetWeight = values[3] / 100;
    } else if (keyword == "<jointorient>" || keyword == "<rotateaxis>") {
        RT_TRY(const auto values, line.parseNumbers(3));
        helper.isSupported = helper.isSupported && Vector3d(values.data()).isZero();
    } else if (keyword == "<trigger>") {
        RT_TRY(const auto values, line.parseNumbers(10));
        if (values[0] < 0) {
            return line.makeLineError("needs a tolerance of 0 or more");
        }
        helper.triggers.push_back({toRadians(values[0]), eulerDegreesToQuaternion(&values[1]),
                                   eulerDegreesToQuaternion(&values[4]), base + Vector3d(&values[7])});
    } else if (keyword != "<aimvector>" && keyword != "<upvector>") {
        return line.makeLineError("is not a keyword of a VRD file");
    }
    return {};
}

}  // namespace

Result<std::vector<VrdHelper>> parseVrd(std::string bytes, const fs::path& file) {
    RT_TRY(const DecodedText decoded, decodeTextChecked(std::move(bytes), file));
    std::vector<VrdHelper> helpers;
    Vector3d base = Vector3d::Zero();
    VrdLine line{.location = {file}};
    for (const std::string_view lineText : split(decoded.text, detectLineEnding(decoded.text).back())) {
        ++line.location.line;
        line.tokens = tokenizeVrdLine(lineText);
        if (line.tokens.empty()) {
            continue;
        }
        const std::string keyword = toLowerCase(line.tokens.front());
        if (const bool isHelper = keyword == "<helper>"; isHelper || keyword == "<aimconstraint>") {
            if (line.tokens.size() < (isHelper ? 5 : 4)) {
                return line.makeLineError(isHelper ? "needs four bones' names" : "needs three names");
            }
            helpers.push_back({.bone = std::string(line.tokens[1]),
                               .parent = std::string(line.tokens[2]),
                               .control = std::string(line.tokens[isHelper ? 4 : 3]),
                               .isSupported = isHelper});
            base.setZero();
            RT_CHECK(checkLimit(limits::bones, helpers.size(), line.location));
        } else if (helpers.empty()) {
            return line.makeLineError("comes before any <helper>");
        } else {
            RT_CHECK(readHelperSetting(line, keyword, helpers.back(), base));
        }
    }
    return helpers;
}

}  // namespace rigtailor::vrd
