#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/source/compiler/QcInterpreter.h"

#include <algorithm>
#include <array>

namespace rigtailor::source {
namespace {

using namespace qc;

/// The arity of an option whose arguments extend to the end of the line, a brace, or the next option.
constexpr int variadicCount = -1;

/// Returns the argument count of the `$animation` or `$sequence` option `keyword`, or `std::nullopt` for any other
/// token, which studiomdl treats as a file name.
std::optional<int> findOptionArity(const std::string& keyword) {
    static const std::map<std::string_view, int> counts = [] {
        const std::initializer_list<std::pair<int, std::string_view>> groups{
            {0, "autoplay delta predelta post hidden loop snap fudgeloop autoik noautoik realtime worldspace "
                "worldrelative noanimation lineardelta splinedelta noanimblock noanimblockstall nostall noforceloop "
                "ignorescale nobonerealign reverse local noanim_keepduration nocull "
                "x y z lx ly lz xr yr zr lxr lyr lzr lm lq"},
            {1, "fps rotate scale startloop cmdlist motionrollback blockname alignto match worldspaceblend rotateto "
                "derivative compress numframes counterrotate weightlist blendwidth blendref blendcomp blendcenter node "
                "exitphase fadein fadeout posecycle addlayer activitymodifier actmod pick "
                "deform framestart innode samplerate appendscale appendanim rootdriver if"},
            {2, "frame frames subtract presubtract alignboneto worldspaceblendloop fixuploop activity transition "
                "rtransition animtag"},
            {3, "origin angles blend iklock calcblend"},
            {4, "counterrotateto"},
            {variadicCount, "align alignbone matchblend ikrule ikfixup walkframe walkalignto walkalign localhierarchy "
                            "forceboneposrot bonedriver blendlayer event"}};
        std::map<std::string_view, int> table;
        for (const auto& [count, keywords] : groups) {
            for (const std::string_view option : split(keywords, ' ')) {
                table[option] = count;
            }
        }
        return table;
    }();
    const auto found = counts.find(keyword);
    return found == counts.end() ? std::nullopt : std::optional(found->second);
}

/// Returns the option that `keyword` matches by prefix, or else `keyword`. Applies once a sequence has a source.
std::string expandOptionPrefix(const std::string& keyword) {
    constexpr auto options = std::to_array<std::pair<const char*, const char*>>(
        {{"weight", "weightlist"}, {"loop", "loop"}, {"start", "startloop"}, {"snap", "snap"}, {"frame", "frames"}});
    const auto* match =
        std::ranges::find_if(options, [&](const auto& entry) { return keyword.starts_with(entry.first); });
    return match == options.end() || findOptionArity(keyword) ? keyword : match->second;
}

class ClipReader {
public:
    ClipReader(QcInterpreter& interpreter, QcClip& clip) : m_interpreter(interpreter), m_clip(clip) {}

    Status readOptions(QcArguments& arguments, bool mayUseLists = true) {
        while (!arguments.isAtEnd()) {
            const QcToken& token = arguments.take();
            const bool mayBeOption = (!m_clip.files.empty() || !m_clip.playedClips.empty()) && !token.isQuoted &&
                                     !m_interpreter.clipsByName.contains(toLowerCase(token.text)) &&
                                     (token.text.find_first_of("./\\") == std::string::npos || parseNumber(token.text));
            const auto keyword = mayBeOption ? expandOptionPrefix(toLowerCase(token.text)) : toLowerCase(token.text);
            if (token.isBrace('{') || token.isBrace('}')) {
                continue;
            }
            if (keyword == "keyvalues") {
                skipBlock(arguments);
            } else if (keyword.starts_with("act_")) {
                m_clip.options["activity"] = {token.text};
                parseOptionArguments(arguments, 1);
            } else if (const std::optional<int> count = findOptionArity(keyword)) {
                RT_CHECK(readOption(keyword, *count, arguments, mayUseLists));
            } else {
                addSource(token, keyword, mayBeOption);
            }
        }
        return {};
    }

private:
    Status readOption(const std::string& option, int count, QcArguments& arguments, bool mayUseLists) {
        if (option == "origin") {
            RT_TRY(m_clip.origin, parseVector(arguments, "x, y and z after 'origin'"));
            return {};
        }
        const std::vector<std::string>& values = m_clip.options[option] = parseOptionArguments(arguments, count);
        if (values.empty()) {
            return {};
        }
        if (option == "if" && parseInteger(values[0]).value_or(0) == 0 && !equalsIgnoringCase(values[0], "true")) {
            skipBlock(arguments);
        }
        if (option == "addlayer" || option == "blendlayer") {
            m_clip.layerNames.insert(toLowerCase(values.front()));
        }
        const auto list = m_interpreter.optionListsByName.find(toLowerCase(values.front()));
        if (option == "cmdlist" && mayUseLists && list != m_interpreter.optionListsByName.end()) {
            QcArguments listArguments(m_interpreter.qc.script, m_interpreter.qc.script.commands[list->second]);
            listArguments.take();
            return readOptions(listArguments, false);
        }
        return {};
    }

    std::vector<std::string> parseOptionArguments(QcArguments& arguments, int count) {
        std::vector<std::string> values;
        while (!arguments.isAtEnd() && std::ssize(values) != count) {
            const QcToken& next = arguments.peek();
            const bool isNextOption = count == variadicCount && !values.empty() && !next.isQuoted &&
                                      next.text.size() > 3 && findOptionArity(toLowerCase(next.text));
            if (next.startsLine || next.isBrace('{') || next.isBrace('}') || isNextOption) {
                break;
            }
            values.push_back(arguments.take().text);
            m_clip.referencedNames.insert(toLowerCase(values.back()));
        }
        return values;
    }

    static void skipBlock(QcArguments& arguments) {
        int depth = 0;
        while (!arguments.isAtEnd() && (depth > 0 || arguments.peek().isBrace('{'))) {
            const QcToken& token = arguments.take();
            depth += (token.isBrace('{') ? 1 : 0) - (token.isBrace('}') ? 1 : 0);
            if (depth == 0) {
                return;
            }
        }
    }

    void addSource(const QcToken& token, const std::string& keyword, bool mayBeOption) {
        if (!m_clip.isSequence) {
            return;  // An `$animation` has one file, so this token is a third-party option.
        }
        const auto played = m_interpreter.clipsByName.find(keyword);
        if (played != m_interpreter.clipsByName.end() &&
            (!equalsIgnoringCase(keyword, m_clip.name) || !m_interpreter.qc.clips[played->second].isSequence)) {
            m_clip.playedClips.push_back(played->second);
            m_clip.referencedNames.insert(keyword);
        } else {
            m_clip.files.push_back(m_interpreter.resolveFileUse(token, m_interpreter.state.scale));
            m_clip.files.back().mayBeOption = mayBeOption;
        }
    }

    QcInterpreter& m_interpreter;
    QcClip& m_clip;
};

Status readClip(QcInterpreter& interpreter, QcArguments& arguments) {
    const std::string& command = interpreter.qc.script.commands[interpreter.command].name;
    QcClip clip{.isSequence = command.ends_with("sequence"),
                .isDeclaration = command.starts_with("$declare"),
                .commands = {interpreter.command},
                .state = interpreter.state};
    RT_TRY(clip.name, arguments.readName("a name"));
    if (command == "$animation") {
        RT_CHECK(arguments.readName("a file"));
        clip.files.push_back(interpreter.resolveFileUse(arguments.previous(), interpreter.state.scale));
    }
    if (!clip.isDeclaration) {
        RT_CHECK(ClipReader(interpreter, clip).readOptions(arguments));
    }
    interpreter.clipsByName[toLowerCase(clip.name)] = interpreter.qc.clips.size();
    interpreter.qc.clips.push_back(std::move(clip));
    return {};
}

/// Parses a third-party command that defines the animations `a_reference`, from the `referencepose` file, and
/// `a_proportions`, from the `proportionpose` file or else the first mesh.
Status readDeltaProportions(QcInterpreter& interpreter, QcArguments& arguments) {
    std::optional<QcFileUse> referenceFile;
    std::optional<QcFileUse> proportionsFile;
    while (!arguments.isAtEnd()) {
        const QcToken& keyword = arguments.take();
        if (keyword.matches("referencepose") || keyword.matches("proportionpose")) {
            RT_CHECK(arguments.readName("a file"));
            (keyword.matches("referencepose") ? referenceFile : proportionsFile) =
                interpreter.resolveFileUse(arguments.previous(), interpreter.state.scale);
        }
    }
    if (!referenceFile) {
        return makeError("qc.missing-argument",
                         interpreter.qc.script.getLocation(interpreter.qc.script.commands[interpreter.command]),
                         "$deltaproportions needs 'referencepose FILE FRAME' in its block. Add it.");
    }
    if (!proportionsFile) {
        const std::vector<const QcMesh*> meshes = interpreter.qc.listMeshes();
        proportionsFile = meshes.empty() ? *referenceFile : meshes.front()->file;
    }
    for (const auto& [name, file] : {std::pair{"a_reference", *referenceFile}, {"a_proportions", *proportionsFile}}) {
        interpreter.clipsByName[name] = interpreter.qc.clips.size();
        interpreter.qc.clips.push_back({.name = name,
                                        .commands = {interpreter.command},
                                        .state = interpreter.state,
                                        .files = {file},
                                        .options = {{"$deltaproportions", {}}, {"frames", {"0", "0"}}}});
    }
    return {};
}

Status readContinuation(QcInterpreter& interpreter, QcArguments& arguments) {
    RT_TRY(const std::string name, arguments.readName("the name of a sequence or animation"));
    const auto found = interpreter.clipsByName.find(toLowerCase(name));
    if (found == interpreter.clipsByName.end()) {
        return {};
    }
    QcClip& clip = interpreter.qc.clips[found->second];
    clip.commands.push_back(interpreter.command);
    return ClipReader(interpreter, clip).readOptions(arguments);
}

Status readOptionList(QcInterpreter& interpreter, QcArguments& arguments) {
    RT_TRY(const std::string name, arguments.readName("a name"));
    interpreter.optionListsByName.try_emplace(toLowerCase(name), interpreter.command);
    return {};
}

Status readIncludedModel(QcInterpreter& interpreter, QcArguments& arguments) {
    RT_TRY(std::string path, arguments.readName("a model's path"));
    interpreter.qc.includedModels.push_back({std::move(path), arguments.location()});
    return {};
}

Status reportUnsupportedClipRule(QcInterpreter& interpreter, QcArguments& arguments) {
    interpreter.context.diagnostics.push_back(
        makeWarning("qc.not-modelled", arguments.location(),
                    "{} changes all of this QC's animations in a way that RigTailor does not simulate, so a trick or a "
                    "ragdoll may compile differently. Remove it from a QC that has the trick.",
                    arguments.previous().text));
    return {};
}

}  // namespace

QcHandlers createClipHandlers() {
    return {{"$animation", readClip},
            {"$sequence", readClip},
            {"$declaresequence", readClip},
            {"$declareanimation", readClip},
            {"$deltaproportions", readDeltaProportions},
            {"$continue", readContinuation},
            {"$append", readContinuation},
            {"$prepend", readContinuation},
            {"$cmdlist", readOptionList},
            {"$includemodel", readIncludedModel},
            {"$lockbonelengths", reportUnsupportedClipRule},
            {"$defaultweightlist", reportUnsupportedClipRule}};
}

}  // namespace rigtailor::source
