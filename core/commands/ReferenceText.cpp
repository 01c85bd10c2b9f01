#include "core/commands/ReferenceText.h"

#include "core/base/Resources.h"
#include "core/base/Text.h"

namespace rigtailor::commands {
namespace {

std::string escapeCharacters(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char character : text) {
        if (special.contains(character)) {
            escaped += '\\';
        }
        escaped += character;
    }
    return escaped;
}

/// Escapes `text` for roff. `\&` prevents a leading dot or quote from being parsed as a request.
std::string formatRoffLine(std::string_view text) {
    return "\\&" + escapeCharacters(text, "\\-") + "\n";
}

std::string formatCompletionCase(const Command& command) {
    std::vector<std::string> options;
    std::string allowedValues;
    for (const Schema& argument : command.arguments.children) {
        if (!argument.syntax.starts_with('-')) {
            continue;
        }
        options.push_back(argument.syntax.substr(0, argument.syntax.find(' ')));
        if (!argument.allowedValues.empty()) {
            allowedValues += std::format("        [[ $previous == {} ]] && values='{}'\n", options.back(),
                                         joinText(argument.allowedValues, " "));
        }
    }
    return std::format("    {})\n{}        options='{}' ;;\n", command.subcommand, allowedValues,
                       joinText(options, " "));
}

}  // namespace

std::string formatMarkdownReference(std::span<const Command> commands) {
    std::string page =
        "# Every command\n\n"
        "Run any of these with `rigtailor-cli command NAME --json ARGS`: see [the command "
        "line](../command-line.md).\nThis page is the output of `rigtailor-cli commands --as markdown`.\n\n"
        "A command that writes files replies with `written`: the `path`, `change` and any `backup` of each. `files` "
        "lists\n"
        "just the paths, except that `proportions.generate` and `model.port` name them by purpose, and `model.check`\n"
        "has none.\n";
    for (const Command& command : commands) {
        page += std::format("\n## {}\n\n{}.", command.name, command.summary);
        page += command.subcommand.empty() ? "\n" : std::format(" Also `rigtailor-cli {}`.\n", command.subcommand);
        page += command.arguments.children.empty() ? "" : "\n| Argument | Description | Type |\n|---|---|---|\n";
        for (const Schema& argument : command.arguments.children) {
            const bool hasSyntax = !command.subcommand.empty() && !argument.syntax.empty();
            page += std::format("| `{}`{} | {} | {}{} |\n", argument.key,
                                hasSyntax ? std::format(", `{}`", escapeCharacters(argument.syntax, "|")) : "",
                                escapeCharacters(argument.help, "|"), describeSchema(argument),
                                argument.isRequired ? "; required" : "");
        }
    }
    return page;
}

std::string formatManualPage(std::span<const Command> commands) {
    std::string page = std::format(".TH RIGTAILOR-CLI 1 \"\" \"RigTailor {}\"\n", getProductVersion());
    page += ".SH NAME\nrigtailor-cli \\- inspect and correct character rigs\n.SH SYNOPSIS\n" +
            formatRoffLine("rigtailor-cli COMMAND [ARGUMENT...] [--format text|json]") + ".SH COMMANDS\n";
    for (const Command& command : commands) {
        if (command.subcommand.empty()) {
            continue;
        }
        page += std::format(".SS {}\n{}", command.subcommand, formatRoffLine(command.summary + "."));
        for (const Schema& argument : command.arguments.children) {
            if (!argument.syntax.empty()) {
                const std::string allowedValues = argument.allowedValues.empty() ? "" : ": " + describeSchema(argument);
                page +=
                    ".TP\n.B " + formatRoffLine(argument.syntax) + formatRoffLine(argument.help + allowedValues + ".");
            }
        }
    }
    return page + ".SS command\n" +
           formatRoffLine("rigtailor-cli command NAME [--json ARGS] [--project FILE | --connect FILE] runs any command "
                          "that `commands` lists, on a project file or in a running GUI.") +
           ".SH EXIT STATUS\n0: success. 1: completed, but a check failed. 2: error, and nothing was written.\n.SH SEE "
           "ALSO\n.BR rigtailor (1)\n";
}

std::string formatBashCompletion(std::span<const Command> commands) {
    std::vector<std::string> subcommands{"command"};
    std::vector<std::string> names;
    std::string cases;
    for (const Command& command : commands) {
        names.push_back(command.name);
        if (!command.subcommand.empty()) {
            subcommands.push_back(command.subcommand);
            cases += formatCompletionCase(command);
        }
    }
    return std::format(R"bash(_rigtailor_cli() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} options='' values=''
    case ${{COMP_WORDS[1]}} in
{}    command)
        ((COMP_CWORD == 2)) && values='{}'
        options='--json --project --connect' ;;
    esac
    ((COMP_CWORD == 1)) && values='{}'
    [[ $previous == --format ]] && values='text json'
    [[ $word == -* ]] && values="$options --format --help"
    mapfile -t COMPREPLY < <(compgen -W "$values" -- "$word")
}}
complete -o default -F _rigtailor_cli rigtailor-cli
)bash",
                       cases, joinText(names, " "), joinText(subcommands, " "));
}

}  // namespace rigtailor::commands
