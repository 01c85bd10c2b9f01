#include "core/commands/game/GameCommands.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/commands/ReplyFields.h"

#include <nlohmann/json.hpp>

namespace rigtailor::commands {
namespace {

Json serializeOptionalPath(const fs::path& path) {
    return path.empty() ? Json() : Json(formatPath(path));
}

template <class Entry>
void describeEntries(CommandOutput& output, const std::vector<Entry>& entries) {
    Json& list = output.fields["entries"] = Json::array();
    for (const Entry& entry : entries) {
        list.push_back({{"path", entry.path}, {"size", entry.size}});
        output.text += std::format("{:>12}  {}\n", entry.size, entry.path);
    }
}

void replyWithGames(CommandOutput& output, const std::vector<source::GameInstall>& games) {
    Json& list = output.fields["games"] = Json::array();
    for (const source::GameInstall& game : games) {
        list.push_back({{"id", game.id},
                        {"directory", formatPath(game.directory)},
                        {"compiler", serializeOptionalPath(game.compiler)}});
        output.text +=
            std::format("{} ({})\n  Directory: {}\n  Compiler: {}\n", game.id, source::getGameTitle(game.id),
                        formatPath(game.directory), game.compiler.empty() ? "none" : formatPath(game.compiler));
    }
    if (games.empty()) {
        output.text = "Neither Garry's Mod nor Left 4 Dead 2 is in a Steam library. Give a directory with --game.\n";
    }
}

void replyWithUnpackedFiles(CommandOutput& output) {
    output.fields["files"] = Json::array();
    replyWithWrittenFiles(output);
}

void replyWithCompilation(CommandOutput& output, const operations::CompileReply& reply) {
    replyWithWrittenFiles(output);
    describeCompilation(output, reply);
}

void replyWithVerification(CommandOutput& output, bool isVerified) {
    output.fields["verified"] = isVerified;
    output.text = std::format("The compiled model {} the prediction.\n", isVerified ? "matches" : "does not match");
}

void replyWithPacking(CommandOutput& output, const source::PackListing& listing) {
    describeEntries(output, listing.entries);
    output.fields["skipped"] = listing.skippedPaths;
    for (const std::string& path : listing.skippedPaths) {
        output.text += std::format("{:>12}  {}\n", "skipped", path);
    }
    replyWithWrittenFiles(output);
}

void replyWithInstallation(CommandOutput& output, const operations::InstallReply& reply) {
    replyWithWrittenFiles(output);
    describeInstallation(output, reply);
}

}  // namespace

void describeCompilation(CommandOutput& output, const operations::CompileReply& reply) {
    Json& list = output.fields["models"] = Json::array();
    for (const operations::CompiledModel& model : reply.models) {
        list.push_back(
            {{"qc", formatPath(model.qc)}, {"mdl", serializeOptionalPath(model.mdl)}, {"verified", model.isVerified}});
        if (reply.isAssembled) {
            output.text += std::format("Compiled {}, which {} the prediction.\n", formatPath(model.mdl.filename()),
                                       model.isVerified ? "matches" : "does not match");
        }
    }
    output.fields["addon"] = formatPath(reply.addonDirectory);
    output.fields["log"] = formatPath(reply.log);
    output.text += std::format("{}Log: {}\n", reply.isAssembled ? "" : "Compiling failed. The add-on is unchanged.\n",
                               formatPath(reply.log));
}

void describeInstallation(CommandOutput& output, const operations::InstallReply& reply) {
    output.fields["game"] = reply.game.id;
    output.fields["destination"] = formatPath(reply.destination);
    output.text +=
        std::format("{} {}\n", output.context.wasDryRun ? "Would install" : "Installed", formatPath(reply.destination));
}

void describeArchive(CommandOutput& output, const Archive& archive) {
    const ArchiveIndex& index = archive.index();
    const std::string_view format = index.format == ArchiveFormat::Gma ? "gma" : "vpk";
    output.fields["format"] = format;
    output.text += std::format("{} ({})\n", formatPath(archive.file()), format);
    if (index.format == ArchiveFormat::Gma) {
        output.fields["title"] = index.title;
        output.text += std::format("Title: {}\n", index.title);
    }
    output.text += std::format("\n{}\n", formatCount(index.entries.size(), "entry", "entries"));
    describeEntries(output, index.entries);
}

std::vector<Command> createGameCommands() {
    using enum CommandKind;
    return {createCommand({"game.list", Query, "Find the installed games and their compilers", "games"},
                          operations::listGames, replyWithGames),
            createCommand(
                {"source.compile", Job, "Compile QCs with studiomdl, verify them, and assemble an add-on", "compile"},
                operations::compileModels, replyWithCompilation),
            createCommand({"source.verify", Query, "Compare a compiled model with the prediction for its QC", "verify"},
                          operations::verifyModel, replyWithVerification),
            createCommand({"addon.pack", Job, "Pack an add-on as a GMA or a VPK", "pack"}, operations::packAddon,
                          replyWithPacking),
            createCommand({"addon.unpack", Job, "Extract a GMA or a VPK", "unpack"}, operations::unpackArchive,
                          replyWithUnpackedFiles),
            createCommand({"addon.install", Job, "Install an add-on into the game", "install"},
                          operations::installAddon, replyWithInstallation)};
}

}  // namespace rigtailor::commands
