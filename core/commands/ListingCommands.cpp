#include "core/base/SchemaTable.h"
#include "core/commands/ReferenceText.h"

#include <format>

namespace rigtailor::commands {
namespace {

struct ListingArguments {
    std::string outputFormat;

    static const Schema& getSchema();
};

RT_SCHEMA(ListingArguments,
          describeArgument(&T::outputFormat, "as",
                           "Print the list as a reference page, a manual page or a completion script", "--as FORM")
              .values({"markdown", "man", "bash"}))

Status listCommands(operations::Context& /*context*/, const Json& arguments, CommandOutput& output) {
    constexpr std::array kindNames{"query", "edit", "job", "playback"};
    for (const Command& command : getCommands()) {
        Json entry{{"name", command.name},
                   {"summary", command.summary},
                   {"kind", kindNames[std::to_underlying(command.kind)]},
                   {"arguments", Json::array()}};
        if (!command.subcommand.empty()) {
            entry["subcommand"] = command.subcommand;
        }
        output.text += std::format("{}\n    {}.\n", command.name, command.summary);
        for (const Schema& argument : command.arguments.children) {
            entry["arguments"].push_back({{"name", argument.key},
                                          {"type", describeSchema(argument)},
                                          {"required", argument.isRequired},
                                          {"summary", argument.help}});
            output.text += std::format("      {:<15} {} ({}{})\n", argument.key, argument.help,
                                       describeSchema(argument), argument.isRequired ? "; required" : "");
        }
        output.fields["commands"].push_back(std::move(entry));
    }
    if (const std::string outputFormat = deserialize<ListingArguments>(arguments).outputFormat; !outputFormat.empty()) {
        const auto formatter = outputFormat == "markdown"
                                   ? formatMarkdownReference
                                   : (outputFormat == "man" ? formatManualPage : formatBashCompletion);
        output.text = formatter(getCommands());
    }
    return {};
}

}  // namespace

std::vector<Command> createListingCommands() {
    return {{"commands.list", CommandKind::Query, "List the registered commands with their arguments", "commands",
             ListingArguments::getSchema(), listCommands}};
}

}  // namespace rigtailor::commands
