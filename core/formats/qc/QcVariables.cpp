#include "core/formats/qc/QcVariables.h"

#include "core/base/Text.h"

namespace rigtailor::qc {

std::optional<std::string> substituteVariables(std::string_view text, const QcValues& values, size_t maxByteCount) {
    std::string expanded;
    for (size_t open = text.find('$'); open != std::string_view::npos; open = text.find('$')) {
        const size_t close = text.find('$', open + 1);
        if (close == std::string_view::npos) {
            break;
        }
        const auto value = values.find(toLowerCase(text.substr(open + 1, close - open - 1)));
        if (value == values.end()) {
            expanded += text.substr(0, close);
            text.remove_prefix(close);
            continue;
        }
        if (expanded.size() + value->second.size() > maxByteCount) {
            return std::nullopt;
        }
        expanded.append(text.substr(0, open)).append(value->second);
        text.remove_prefix(close + 1);
    }
    return expanded.append(text);
}

}  // namespace rigtailor::qc
