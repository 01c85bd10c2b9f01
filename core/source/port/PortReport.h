#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace rigtailor::source {

/// The differences between the port and the source model, as sentences. Names in them may be invalid UTF-8.
struct PortReport {
    std::vector<std::string> generated;
    std::vector<std::string> merged;
    std::vector<std::string> dropped;
    std::vector<std::string> nextSteps;
    std::string summary;
};

/// Appends a sentence such as "2 bones over the limit: a and b." with all `names`, unless there are none.
void addNamedEntry(std::vector<std::string>& section, std::span<const std::string> names, std::string_view noun,
                   std::string_view description = {}, std::string_view pluralNoun = {});

std::filesystem::path getPortReportPath(const std::filesystem::path& qc);

/// Returns the content of a report file.
std::string formatPortReport(const PortReport& report);

}  // namespace rigtailor::source
