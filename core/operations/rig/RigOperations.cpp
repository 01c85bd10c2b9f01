#include "core/operations/rig/RigOperations.h"

#include "core/base/Text.h"
#include "core/editing/EditFile.h"
#include "core/editing/ResolvedEdits.h"
#include "core/operations/CommonArguments.h"
#include "core/operations/OutputFiles.h"
#include "core/operations/rig/BoneReferences.h"

namespace rigtailor::operations {
namespace {

using editing::Edit;
using editing::EditStack;

template <class Owner>
Field<Owner> describeEditIndex(int Owner::* member, const char* key = "index",
                               const char* help = "The edit's zero-based index in the stack") {
    return describeArgument(member, key, help).range(0).required();
}

Status checkEditIndex(const EditStack& edits, std::string_view key, int index) {
    if (index >= 0 && index < std::ssize(edits)) {
        return {};
    }
    return makeError("command.bad-argument", {}, "'{}' is {}, but the stack has {}. Indices start at 0.", key, index,
                     formatCount(edits.size(), "edit"));
}

bool usesHumanoidMap(const Edit& edit) {
    using enum editing::EditType;
    return edit.scheme || edit.isMirrored || edit.pose == "t" || edit.pose == "a" ||
           std::ranges::contains(std::array{Orient, Roll, Symmetrize, MirrorWeights}, edit.type);
}

Result<std::shared_ptr<const Asset>> loadWithEdits(Context& context, const LoadedModel& loaded, EditStack edits) {
    context.assets.setEdits(loaded.settings.path, std::move(edits));
    return context.assets.get(loaded.settings.path, context.job);
}

/// The edits of a stack that an operation adds or replaces, all of which must apply.
struct NewEditRange {
    size_t first = 0;
    size_t count = 0;
    size_t firstReportedIndex = 0;  ///< The index that messages give for the edit `first`.
};

/// Copies the overrides of the model's humanoid map into each new edit that depends on the map, so that the edit gives
/// the same result later and on other files.
Status captureRoleOverrides(Context& context, const LoadedModel& loaded, EditStack& edits, const NewEditRange& range) {
    if (!loaded.settings.map || loaded.settings.map->overrides.empty()) {
        return {};
    }
    for (size_t index = range.first; index < range.first + range.count; ++index) {
        if (usesHumanoidMap(edits[index]) && edits[index].roles.empty()) {
            RT_TRY(const auto input, loadWithEdits(context, loaded, {std::from_range, std::span(edits).first(index)}));
            edits[index].roles = convertRoleOverrides(loaded.settings, *loaded.asset, *input);
        }
    }
    return {};
}

/// Makes `edits` the model's stack, as one undo step.
Result<EditStackReply> storeEdits(Context& context, LoadedModel loaded, EditStack edits, std::string label,
                                  const NewEditRange& range = {}) {
    const auto attachIndex = [&](const Diagnostic& diagnostic, size_t offset) {
        return editing::attachEditIndex(diagnostic, range.firstReportedIndex + offset, edits[range.first + offset]);
    };
    for (size_t offset = 0; offset < range.count; ++offset) {
        if (const Status status = editing::validateEdit(edits[range.first + offset]); !status) {
            return attachIndex(status.error(), offset);
        }
    }
    RT_CHECK(captureRoleOverrides(context, loaded, edits, range));
    RT_TRY(const auto asset, loadWithEdits(context, loaded, edits));
    for (size_t offset = 0; offset < range.count; ++offset) {
        const editing::EditStatus& status = asset->editStatuses[range.first + offset];
        if (status.state == editing::EditState::NotApplicable) {
            return attachIndex(status.diagnostics.front(), offset);
        }
        for (const Diagnostic& warning : status.diagnostics) {
            context.diagnostics.push_back(attachIndex(warning, offset));
        }
    }
    updateBoneReferences(loaded.settings, *loaded.asset, *asset);
    loaded.settings.edits = std::move(edits);
    context.editModel(std::move(loaded.settings), std::move(label));
    return EditStackReply{asset->edits, asset->editStatuses};
}

Result<EditStackReply> appendEdits(Context& context, LoadedModel loaded, EditStack edits, const EditStack& newEdits,
                                   std::string label) {
    const NewEditRange range{edits.size(), newEdits.size()};
    edits.append_range(newEdits);
    return storeEdits(context, std::move(loaded), std::move(edits), std::move(label), range);
}

std::string formatStackLabel(std::string_view verb, const Edit& edit) {
    return std::format("{} \"{}\"", verb, editing::formatEditLabel(edit));
}

}  // namespace

RT_SCHEMA(AddEditsArguments, describeAssetId(&T::assetId),
          describeArgument(&T::edits, "edits", "The edits to append, in order").required())
RT_SCHEMA(EnableEditArguments, describeAssetId(&T::assetId), describeEditIndex(&T::index),
          describeArgument(&T::isEnabled, "enabled", "Whether the edit applies (default: true)"))
RT_SCHEMA(MoveEditArguments, describeAssetId(&T::assetId), describeEditIndex(&T::index),
          describeEditIndex(&T::newIndex, "new_index", "Its index after the move"))
RT_SCHEMA(RemoveEditsArguments, describeAssetId(&T::assetId),
          describeArgument(&T::indices, "indices", "The zero-based indices of the edits").range(0).required())
RT_SCHEMA(ReplaceEditArguments, describeAssetId(&T::assetId), describeEditIndex(&T::index),
          describeArgument(&T::edit, "edit", "The new edit").required())
RT_SCHEMA(SaveEditsArguments, describeAssetId(&T::assetId),
          describeArgument(&T::path, "out", "The stack file to write").required(), describeDryRun(&T::isDryRun))
RT_SCHEMA(LoadEditsArguments, describeAssetId(&T::assetId),
          describeArgument(&T::path, "file", "The stack file to read").required(),
          describeArgument(&T::replacesStack, "replace", "Replace the model's stack instead of appending to it"))

Result<EditStackReply> listEdits(Context& context, const AssetArguments& arguments) {
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
    return EditStackReply{loaded.asset->edits, loaded.asset->editStatuses};
}

Result<EditStackReply> addEdits(Context& context, const AddEditsArguments& arguments) {
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
    const EditStack& edits = arguments.edits;
    return appendEdits(context, loaded, loaded.settings.edits, edits,
                       edits.size() == 1 ? editing::formatEditLabel(edits.front())
                                         : "Add " + formatCount(edits.size(), "edit"));
}

Result<EditStackReply> enableEdit(Context& context, const EnableEditArguments& arguments) {
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
    EditStack edits = loaded.settings.edits;
    RT_CHECK(checkEditIndex(edits, "index", arguments.index));
    edits[arguments.index].isEnabled = arguments.isEnabled;
    std::string label = formatStackLabel(arguments.isEnabled ? "Enable" : "Disable", edits[arguments.index]);
    return storeEdits(context, loaded, std::move(edits), std::move(label));
}

Result<EditStackReply> moveEdit(Context& context, const MoveEditArguments& arguments) {
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
    EditStack edits = loaded.settings.edits;
    RT_CHECK(checkEditIndex(edits, "index", arguments.index));
    RT_CHECK(checkEditIndex(edits, "new_index", arguments.newIndex));
    const Edit& edit = loaded.settings.edits[arguments.index];
    edits.erase(edits.begin() + arguments.index);
    edits.insert(edits.begin() + arguments.newIndex, edit);
    return storeEdits(context, loaded, std::move(edits), formatStackLabel("Reorder", edit));
}

Result<EditStackReply> removeEdits(Context& context, const RemoveEditsArguments& arguments) {
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
    EditStack edits = loaded.settings.edits;
    const std::set<int> indices(std::from_range, arguments.indices);
    for (const int index : indices | std::views::reverse) {
        RT_CHECK(checkEditIndex(loaded.settings.edits, "indices", index));
        edits.erase(edits.begin() + index);
    }
    return storeEdits(context, loaded, std::move(edits),
                      indices.size() == 1 ? formatStackLabel("Remove", loaded.settings.edits[*indices.begin()])
                                          : "Remove " + formatCount(indices.size(), "edit"));
}

Result<EditStackReply> replaceEdit(Context& context, const ReplaceEditArguments& arguments) {
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
    EditStack edits = loaded.settings.edits;
    RT_CHECK(checkEditIndex(edits, "index", arguments.index));
    const auto index = static_cast<size_t>(arguments.index);
    edits[index] = arguments.edit;
    return storeEdits(context, loaded, std::move(edits), formatStackLabel("Change", loaded.settings.edits[index]),
                      {index, 1, index});
}

Result<EditStackReply> loadEdits(Context& context, const LoadEditsArguments& arguments) {
    RT_TRY(const EditStack edits, editing::readEditFile(arguments.path));
    RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
    return appendEdits(context, loaded, arguments.replacesStack ? EditStack() : loaded.settings.edits, edits,
                       "Load edits from " + formatPath(arguments.path.filename()));
}

Status saveEdits(Context& context, const SaveEditsArguments& arguments) {
    RT_CHECK(requireExtension(arguments.path, "edit.unknown-format", {".json"}));
    RT_TRY(const ProjectModel model, context.findModel(arguments.assetId));
    EditStack edits = model.edits;
    if (std::ranges::any_of(edits, editing::dependsOnModelSize)) {
        RT_TRY(const LoadedModel loaded, context.loadModel(arguments.assetId));
        RT_TRY(edits, editing::resolveSizeEdits(loaded.asset->uneditedModel, model.edits, context.job));
    }
    return writeOutputFiles(context, {{arguments.path, editing::formatEditFile(edits)}}, std::span(&model, 1),
                            arguments.isDryRun);
}

}  // namespace rigtailor::operations
