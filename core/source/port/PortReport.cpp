#include "core/source/port/PortReport.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"

#include <array>

namespace rigtailor::source {

void addNamedEntry(std::vector<std::string>& section, std::span<const std::string> names, std::string_view noun,
                   std::string_view description, std::string_view pluralNoun) {
    if (!names.empty()) {
        section.push_back(std::format("{}{}{}: {}.", formatCount(names.size(), noun, pluralNoun),
                                      description.empty() ? "" : " ", description, formatList(names, names.size())));
    }
}

fs::path getPortReportPath(const fs::path& qc) {
    return (qc.parent_path() / qc.stem()).concat("_report.txt");
}

std::string formatPortReport(const PortReport& report) {
    const std::array sections{std::pair{"Generated:", &report.generated}, std::pair{"Merged:", &report.merged},
                              std::pair{"Not converted:", &report.dropped}, std::pair{"Next:", &report.nextSteps}};
    std::string text = report.summary + "\n";
    for (const auto& [heading, lines] : sections) {
        if (!lines->empty()) {
            text += std::format("{}\n  {}\n", heading, joinText(*lines, "\n  "));
        }
    }
    return text;
}

}  // namespace rigtailor::source
