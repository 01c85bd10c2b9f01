#include "core/base/JsonText.h"

#include "core/base/JsonLimits.h"
#include "core/base/Paths.h"
#include "core/base/TextEncoding.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace rigtailor::inline base {

Status parseJson(std::string bytes, const fs::path& file, Json& result) {
    RT_TRY(DecodedText decoded, decodeTextChecked(std::move(bytes), file));
    std::string& text = decoded.text;
    RT_CHECK(checkJsonLimits(text, limits::jsonValues, limits::jsonKeys, {file}));
    if (detectLineEnding(text) == "\r") {
        std::ranges::replace(text, '\r', '\n');  // The JSON library counts only line feeds as line ends.
    }
    SourceLocation location{file};
    std::string cause;
    try {
        result = Json::parse(text);
        return {};
    } catch (const Json::parse_error& error) {
        location.line = 1 + static_cast<int>(std::ranges::count(std::string_view(text).substr(0, error.byte), '\n'));
        cause = formatJsonError(error);
    } catch (const Json::exception& error) {
        cause = formatJsonError(error);
    }
    return makeError("json.invalid", location, "This is not valid JSON ({}). Correct it.", cause);
}

bool isEmptyString(const Json& value) {
    return value.is_string() && value.get_ref<const std::string&>().empty();
}

std::string formatJson(const Json& value) {
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string formatJsonError(const std::exception& error) {
    const std::string_view message = error.what();
    const size_t identifierEnd = message.find("] ");
    return std::string(identifierEnd == std::string_view::npos ? message : message.substr(identifierEnd + 2));
}

Json toRoundedJson(double value, int decimals) {
    const double scale = std::pow(10.0, decimals);
    return std::isfinite(value) ? Json(std::round(value * scale) / scale + 0.0) : Json();
}

Json serializeDiagnostics(const Diagnostics& diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnostics) {
        Json& entry = list.emplace_back();
        entry["severity"] = getSeverityName(diagnostic.severity);
        entry["code"] = diagnostic.code;
        entry["message"] = diagnostic.message;
        if (!diagnostic.location.file.empty()) {
            entry["file"] = formatPath(diagnostic.location.file);
        }
        if (diagnostic.location.line > 0) {
            entry["line"] = diagnostic.location.line;
        }
        if (!diagnostic.bone.empty()) {
            entry["bone"] = diagnostic.bone;
        }
        if (diagnostic.repair) {
            entry["repair"] = diagnostic.repair->label;
        }
    }
    return list;
}

}  // namespace rigtailor::inline base
