#include "core/source/audit/BoneReferences.h"

#include "core/base/Text.h"
#include "core/formats/studio/StudioFile.h"
#include "core/source/trick/TrickPoses.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::source {
namespace {

/// The set of bones in which studiomdl resolves a command's bone name.
enum class BoneScope {
    Compiled,        ///< In the final bone table.
    BeforeCollapse,  ///< In the bone table before `$collapsebones` is applied.
    AnySource,       ///< In the bone table or any source file.
};

struct BoneArgumentRule {
    std::string_view command;
    size_t tokenIndex;
    BoneScope scope;
    Severity severity;
};

constexpr std::array<BoneArgumentRule, 9> boneArgumentRules{{
    {"$hbox", 2, BoneScope::Compiled, Severity::Error},
    {"$attachment", 2, BoneScope::AnySource, Severity::Error},
    {"$ikchain", 2, BoneScope::Compiled, Severity::Error},
    {"$hierarchy", 1, BoneScope::BeforeCollapse, Severity::Error},
    {"$hierarchy", 2, BoneScope::BeforeCollapse, Severity::Error},
    {"$heirarchy", 1, BoneScope::BeforeCollapse, Severity::Error},
    {"$heirarchy", 2, BoneScope::BeforeCollapse, Severity::Error},
    {"$jigglebone", 1, BoneScope::Compiled, Severity::Warning},
    {"$bonemerge", 1, BoneScope::BeforeCollapse, Severity::Warning},
}};

/// These commands add, rename or keep bones in ways that the bone table does not model.
constexpr std::array<std::string_view, 7> unmodelledBoneCommands{
    "$insertbone", "$renamebonesubstr", "$stripboneprefix", "$nekodriverbone",
    "$driverbone", "$donotcollapse",    "$appendsource"};

class UnknownBoneFinder {
public:
    UnknownBoneFinder(const QcDescription& qc, const MeshSources& sources, const BoneTable& table, ReadContext& context,
                      PredictionList& predictions)
        : m_qc(qc), m_table(table), m_context(context), m_predictions(predictions),
          m_isSkeletonComplete(sources.missing.empty() && qc.script.missingIncludes.empty() &&
                               std::ranges::none_of(qc.script.commands, [](const qc::QcCommand& command) {
                                   return std::ranges::contains(unmodelledBoneCommands, command.name);
                               })) {
        for (const studio::StudioBone& bone : table.bones) {
            m_compiledNames.insert(toLowerCase(bone.name));
            m_candidates.push_back(bone.name);
        }
        m_collapsedNames.insert_range(table.collapse.removedBones | std::views::transform(toLowerCase));
        for (const MeshSource& source : sources.loaded) {
            for (const studio::StudioBone& bone : source.model.bones) {
                m_sourceNames.insert(toLowerCase(bone.name));
            }
        }
    }

    void checkArgument(const BoneArgumentRule& rule, const qc::QcToken& token) {
        const std::string key = toLowerCase(m_qc.resolveBoneName(token.text));
        if (token.text.empty() || hasUnexpandedVariable(token.text) || isResolved(key, rule.scope)) {
            return;
        }
        readOtherSources();
        if (isResolved(key, rule.scope)) {
            return;
        }
        const SourceLocation location = m_qc.script.getLocation(token);
        if (!m_isSkeletonComplete) {
            m_firstUnverifiedLocation = m_firstUnverifiedLocation.value_or(location);
            m_unverifiedNames.try_emplace(key, std::format("'{}'", token.text));
            return;
        }
        const bool isCollapsed = m_collapsedNames.contains(key);
        const Severity severity = isCollapsed && !m_table.collapse.isCertain ? Severity::Warning : rule.severity;
        m_predictions.add(severity, "qc.unknown-bone", std::format("{} {}", rule.command, key), location, [&] {
            const std::string_view consequence =
                rule.severity == Severity::Error ? "studiomdl stops here" : "the command has no effect";
            if (isCollapsed || m_sourceNames.contains(key)) {
                return std::format(
                    "{} names the bone '{}', which studiomdl removes because {}, so {}. Keep the bone with {}.",
                    rule.command, token.text, isCollapsed ? "it is collapsed" : "it has no weights", consequence,
                    isCollapsed ? "$definebone" : "$bonemerge or $definebone");
            }
            return std::format("{} names the bone '{}', which the model does not have, so {}.{}", rule.command,
                               token.text, consequence, formatNearestName(token.text, m_candidates));
        });
    }

    void checkChainLength(const QcIkChain& chain) {
        const std::optional<BoneIndex> end = studio::findBone(m_table.bones, m_qc.resolveBoneName(chain.endBone));
        if (!end || !m_isSkeletonComplete || !m_table.collapse.isCertain) {
            return;
        }
        const BoneIndex parent = m_table.bones[*end].parent;
        if (parent == noBone || m_table.bones[parent].parent == noBone) {
            const SourceLocation location = m_qc.script.getLocation(m_qc.script.commands[chain.command]);
            m_predictions.add(Severity::Error, "qc.short-ik-chain", chain.name, location, [&] {
                return std::format("The IK chain '{}' ends at '{}', which has no grandparent, so studiomdl stops here. "
                                   "Name the hand or foot as the end bone.",
                                   chain.name, chain.endBone);
            });
        }
    }

    /// Adds one warning for all names that a missing file or an unmodelled command might provide.
    void reportUnverifiedNames() {
        if (!m_firstUnverifiedLocation) {
            return;
        }
        m_predictions.add(Severity::Warning, "qc.unknown-bone", {}, *m_firstUnverifiedLocation, [&] {
            const auto names = m_unverifiedNames | std::views::values | std::ranges::to<std::vector>();
            return std::format("The QC names {} that the model may not have: {}. This cannot be verified while a mesh "
                               "or an include is missing, or an unmodelled command changes the skeleton.",
                               formatCount(names.size(), "bone"), formatList(names, 4));
        });
    }

private:
    bool isResolved(const std::string& key, BoneScope scope) const {
        return m_compiledNames.contains(key) || (scope != BoneScope::Compiled && m_collapsedNames.contains(key)) ||
               (scope == BoneScope::AnySource && m_sourceNames.contains(key));
    }

    /// Reads the source files that are not visible meshes, since studiomdl also imports requested bones from them.
    void readOtherSources() {
        if (std::exchange(m_areOtherSourcesRead, true)) {
            return;
        }
        std::set<fs::path> paths;
        const auto addPaths = [&](const std::vector<QcFileUse>& uses) {
            for (const QcFileUse& use : uses) {
                if (use.resolvedPath) {
                    paths.insert(*use.resolvedPath);
                }
            }
        };
        addPaths(m_qc.collisionFiles);
        addPaths(m_qc.lodFiles);
        for (const QcClip& clip : m_qc.clips) {
            addPaths(clip.files);
        }
        std::set<std::string> requestedNames;
        for (const std::string& name : m_qc.requestedBones) {
            requestedNames.insert(toLowerCase(m_qc.resolveBoneName(name)));
        }
        Diagnostics ignored;
        ReadContext silentContext{m_context.files, ignored, {m_context.job.stop}};
        for (const fs::path& path : paths) {
            if (const auto file = studio::readStudioFile(path, studio::StudioDetail::Skeleton, silentContext)) {
                addSourceBones(file->bones, requestedNames);
            }
        }
    }

    void addSourceBones(const studio::StudioSkeleton& bones, const std::set<std::string>& requestedNames) {
        const std::vector<bool> isUsed = selectWithAncestors(bones, [&](const studio::StudioBone& bone) {
            return requestedNames.contains(toLowerCase(m_qc.resolveBoneName(bone.name)));
        });
        for (size_t index = 0; index < bones.size(); ++index) {
            const std::string key = toLowerCase(m_qc.resolveBoneName(bones[index].name));
            m_sourceNames.insert(key);
            if (isUsed[index] && !m_collapsedNames.contains(key)) {
                m_compiledNames.insert(key);
            }
        }
    }

    const QcDescription& m_qc;
    const BoneTable& m_table;
    ReadContext& m_context;
    PredictionList& m_predictions;
    bool m_isSkeletonComplete;
    bool m_areOtherSourcesRead = false;
    std::vector<std::string> m_candidates;
    // These names and keys are in lower case, after `$renamebone`.
    std::set<std::string> m_compiledNames;
    std::set<std::string> m_collapsedNames;
    std::set<std::string> m_sourceNames;
    std::map<std::string, std::string> m_unverifiedNames;
    std::optional<SourceLocation> m_firstUnverifiedLocation;
};

}  // namespace

void predictUnknownBones(const QcDescription& qc, const MeshSources& sources, const BoneTable& table,
                         ReadContext& context, PredictionList& predictions) {
    UnknownBoneFinder finder(qc, sources, table, context, predictions);
    for (size_t index = 0; index < qc.script.commands.size(); ++index) {
        const qc::QcCommand& command = qc.script.commands[index];
        // studiomdl ignores a chain with a duplicate name.
        if (command.name == "$ikchain" && !std::ranges::binary_search(qc.ikChains, index, {}, &QcIkChain::command)) {
            continue;
        }
        for (const BoneArgumentRule& rule : boneArgumentRules) {
            if (command.name == rule.command && rule.tokenIndex < command.tokens.size()) {
                finder.checkArgument(rule, command.tokens[rule.tokenIndex]);
            }
        }
    }
    for (const QcIkChain& chain : qc.ikChains) {
        finder.checkChainLength(chain);
    }
    finder.reportUnverifiedNames();
}

}  // namespace rigtailor::source
