#pragma once

#include "core/editing/Edit.h"
#include "core/operations/Operation.h"

/// Each operation that changes the edit stack is one undo step. It fails, and changes nothing, if a new or replaced
/// edit does not apply. Another edit that no longer applies is kept, with the warning "edit.disabled".
namespace rigtailor::operations {

struct AddEditsArguments {
    AssetId assetId = 0;
    editing::EditStack edits;

    static const Schema& getSchema();
};

struct EnableEditArguments {
    AssetId assetId = 0;
    int index = 0;
    bool isEnabled = true;

    static const Schema& getSchema();
};

struct MoveEditArguments {
    AssetId assetId = 0;
    int index = 0;
    int newIndex = 0;  ///< The edit's index after the move.

    static const Schema& getSchema();
};

struct RemoveEditsArguments {
    AssetId assetId = 0;
    std::vector<int> indices;

    static const Schema& getSchema();
};

struct ReplaceEditArguments {
    AssetId assetId = 0;
    int index = 0;
    editing::Edit edit;

    static const Schema& getSchema();
};

struct SaveEditsArguments {
    AssetId assetId = 0;
    fs::path path;
    bool isDryRun = false;

    static const Schema& getSchema();
};

struct LoadEditsArguments {
    AssetId assetId = 0;
    fs::path path;
    bool replacesStack = false;  ///< If false, the file's edits are appended.

    static const Schema& getSchema();
};

/// The stack after the operation.
struct EditStackReply {
    editing::EditStack edits;
    std::vector<editing::EditStatus> statuses;  ///< Parallel to `edits`.
};

Result<EditStackReply> listEdits(Context& context, const AssetArguments& arguments);
Result<EditStackReply> addEdits(Context& context, const AddEditsArguments& arguments);
Result<EditStackReply> enableEdit(Context& context, const EnableEditArguments& arguments);
Result<EditStackReply> moveEdit(Context& context, const MoveEditArguments& arguments);
Result<EditStackReply> removeEdits(Context& context, const RemoveEditsArguments& arguments);
Result<EditStackReply> replaceEdit(Context& context, const ReplaceEditArguments& arguments);
Result<EditStackReply> loadEdits(Context& context, const LoadEditsArguments& arguments);

/// Writes `height` and `ground` as the scale and position that they give, so that files of clips match the model.
Status saveEdits(Context& context, const SaveEditsArguments& arguments);

}  // namespace rigtailor::operations
