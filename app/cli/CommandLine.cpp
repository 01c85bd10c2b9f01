#include "app/cli/CommandLine.h"

#include "core/base/FileSource.h"
#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Resources.h"
#include "core/base/Text.h"
#include "core/commands/Command.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

namespace rigtailor::cli {
namespace {

using namespace commands;

constexpr const char* genericSubcommandName = "command";

Diagnostic makeUsageError(std::string_view cause, std::string_view subcommand) {
    return makeError("usage.invalid", {}, "{}. See `rigtailor-cli {}{}--help`.", cause, subcommand,
                     subcommand.empty() ? "" : " ");
}

std::string getOptionName(const Schema& argument) {
    return argument.syntax.substr(0, argument.syntax.find(' '));
}

/// Whether `argument` takes one token per item, as a map or array does. A fixed-length array is one token, "A,B".
bool isRepeatable(const Schema& argument) {
    return argument.type == ValueType::Map ||
           (argument.type == ValueType::Array && argument.minimum != argument.maximum);
}

void addArgument(CLI::App& app, const Schema& argument) {
    if (argument.type == ValueType::Boolean) {
        app.add_flag(argument.syntax, argument.help)->disable_flag_override();
        return;
    }
    const bool isPositional = !argument.syntax.starts_with('-');
    const std::string help =
        argument.allowedValues.empty() ? argument.help : std::format("{}: {}", argument.help, describeSchema(argument));
    CLI::Option* option = app.add_option(getOptionName(argument))->description(help);
    option->type_name(isPositional ? "" : argument.syntax.substr(argument.syntax.find(' ') + 1));
    option->required(isPositional || argument.isRequired);
    if (isRepeatable(argument) && isPositional) {
        option->expected(1, -1)->allow_extra_args();
    } else if (isRepeatable(argument)) {
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
}

/// Returns `token` as a string if it is not a number, so that the registry rejects it with its name and range.
Json parseNumberOrString(std::string_view token) {
    const std::optional<double> number = parseNumber(trimWhitespace(token));
    return number ? Json(*number) : Json(token);
}

Result<Json> parseArgumentValue(const Schema& argument, const std::vector<std::string>& tokens,
                                std::string_view subcommand) {
    switch (argument.type) {
    case ValueType::Boolean:
        return Json(true);
    case ValueType::Integer:
        return parseInteger(tokens.front()) ? Json(*parseInteger(tokens.front())) : Json(tokens.front());
    case ValueType::Number:
        return parseNumberOrString(tokens.front());
    case ValueType::Array:
        return isRepeatable(argument) ? Json(tokens)
                                      : Json(split(tokens.front(), ',') | std::views::transform(parseNumberOrString) |
                                             std::ranges::to<Json::array_t>());
    case ValueType::Map:
        break;
    default:
        return Json(tokens.front());
    }
    Json pairs = Json::object();
    for (const std::string& token : tokens) {
        const size_t equals = token.find('=');
        if (equals == std::string::npos) {
            return makeUsageError(std::format("'{}' is missing the = of {}", token, argument.syntax), subcommand);
        }
        pairs[token.substr(0, equals)] = token.substr(equals + 1);
    }
    return pairs;
}

void addSubcommands(CLI::App& app) {
    for (const Command& command : getCommands()) {
        if (command.subcommand.empty()) {
            continue;
        }
        CLI::App* subcommand = app.add_subcommand(command.subcommand, command.summary);
        for (const Schema& argument : command.arguments.children) {
            if (!argument.syntax.empty()) {
                addArgument(*subcommand, argument);
            }
        }
    }
    CLI::App* generic = app.add_subcommand(genericSubcommandName,
                                           "Run any registered command, on a project file or in a running window");
    const auto addOption = [&](const char* name, const char* valueName, const char* help) {
        return generic->add_option(name)->description(help)->type_name(valueName);
    };
    addOption("NAME", "", "As `commands` lists it")->required();
    addOption("--json", "ARGS", "Its arguments as one JSON object, or @FILE to read them");
    addOption("--project", "FILE", "The project: created if missing, saved after a change");
    addOption("--connect", "FILE", "The connection file of a window that was started with --listen")
        ->excludes("--project");
}

Result<Invocation> parseGenericInvocation(const CLI::App& parsed, Json& arguments) {
    const auto getOptionValue = [&](const char* name, const char* fallback) {
        return parsed.count(name) > 0 ? parsed.get_option(name)->results().front() : fallback;
    };
    std::string text = getOptionValue("--json", "{}");
    fs::path file;
    if (text.starts_with('@')) {
        file = parsePath(text.substr(1));
        RT_TRY(text, FileSource().read(file));
    }
    if (const Status read = parseJson(std::move(text), file, arguments); !read) {
        Diagnostic error = read.error();
        error.location.line = file.empty() ? 0 : error.location.line;
        error.message = "--json: " + error.message;
        return error;
    }
    const auto getOptionPath = [&](const char* name) {
        return parsed.count(name) > 0 ? toAbsolutePath(parsePath(getOptionValue(name, ""))) : fs::path();
    };
    return Invocation{getOptionValue("NAME", ""), getOptionPath("--project"), getOptionPath("--connect")};
}

Result<Invocation> parseSubcommandInvocation(const CLI::App& parsed, Json& arguments) {
    const Command& command = *std::ranges::find(getCommands(), parsed.get_name(), &Command::subcommand);
    arguments = Json::object();
    for (const Schema& argument : command.arguments.children) {
        if (const std::string option = getOptionName(argument); !option.empty() && parsed.count(option) > 0) {
            const std::vector<std::string>& tokens = parsed.get_option(option)->results();
            RT_TRY(arguments[argument.key], parseArgumentValue(argument, tokens, command.subcommand));
        }
    }
    return Invocation{command.name};
}

Diagnostic convertParseError(const CLI::App& app, const CLI::ParseError& error) {
    if (!app.get_subcommands().empty()) {
        return makeUsageError(error.what(), app.get_subcommands().front()->get_name());
    }
    const std::vector<std::string> unknown = app.remaining();
    if (unknown.empty() || unknown.front().starts_with('-')) {
        return makeUsageError(unknown.empty() ? error.what() : std::format("There is no option '{}'", unknown.front()),
                              "");
    }
    std::vector<std::string> names;
    for (const CLI::App* subcommand : app.get_subcommands({})) {
        names.push_back(subcommand->get_name());
    }
    const std::string nearest = findNearestNames(unknown.front(), names).front();
    return makeUsageError(std::format("There is no command '{}'; the nearest is '{}'", unknown.front(), nearest), "");
}

}  // namespace

Result<Invocation> parseCommandLine(std::span<const std::string> tokens, Json& arguments) {
    CLI::App app("RigTailor inspects and corrects character rigs.", "rigtailor-cli");
    app.set_version_flag("--version", std::format("RigTailor {}", getProductVersion()));
    app.footer("Exit status: 0 success, 1 completed with a failing result, 2 error (nothing written).");
    app.require_subcommand(1);
    app.allow_windows_style_options(false);
    addSubcommands(app);
    std::vector<CLI::App*> appsWithFormatOption = app.get_subcommands({});
    appsWithFormatOption.push_back(&app);
    for (CLI::App* target : appsWithFormatOption) {
        target->add_option("--format")
            ->description("human-readable text (the default), or one JSON object")
            ->type_name("text|json")
            ->check(CLI::IsMember({"text", "json"}).description(""));
    }
    try {
        app.parse(std::vector<std::string>(tokens.rbegin(), tokens.rend()));
    } catch (const CLI::CallForHelp&) {
        return Invocation{.infoText = app.help()};
    } catch (const CLI::CallForVersion& version) {
        return Invocation{.infoText = std::format("{}\n", version.what())};
    } catch (const CLI::ParseError& error) {
        return convertParseError(app, error);
    }
    const CLI::App& parsed = *app.get_subcommands().front();
    return parsed.get_name() == genericSubcommandName ? parseGenericInvocation(parsed, arguments)
                                                      : parseSubcommandInvocation(parsed, arguments);
}

bool isJsonRequested(std::span<const std::string> tokens) {
    const std::array<std::string_view, 2> separateTokens{"--format", "json"};
    return std::ranges::contains(tokens, std::string_view("--format=json")) ||
           std::ranges::contains_subrange(tokens, separateTokens);
}

}  // namespace rigtailor::cli
