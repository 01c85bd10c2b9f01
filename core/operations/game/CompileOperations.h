#pragma once

#include "core/operations/Operation.h"

namespace rigtailor::operations {

/// Selects and limits the compiler.
struct CompilerArguments {
    fs::path compiler;
    std::string launcher;
    double timeoutSeconds = 600;

    static const Schema& getSchema();
};

struct CompileArguments {
    std::vector<fs::path> paths;
    fs::path addonDirectory;  ///< If empty, "addons/NAME" beside the first QC, after its `$modelname`.
    std::string game;         ///< If empty, the discovered game that fits the QCs.
    CompilerArguments compiler;
    std::string title;  ///< For a generated manifest. If empty, the first model's name.

    static const Schema& getSchema();
};

struct CompiledModel {
    fs::path qc;
    fs::path mdl;  ///< In the add-on. Empty unless the add-on was assembled.
    bool isVerified = false;
};

struct CompileReply {
    std::vector<CompiledModel> models;
    fs::path addonDirectory;
    fs::path log;
    std::string gameId;        ///< The game that the add-on is for.
    bool isAssembled = false;  ///< False if a QC has failed, in which case the add-on is unchanged.

    bool isVerified() const { return isAssembled && std::ranges::all_of(models, &CompiledModel::isVerified); }
};

struct VerifyArguments {
    fs::path qc;
    fs::path mdl;

    static const Schema& getSchema();
};

/// Compiles the QCs, verifies the models, and assembles the add-on. A compiler error or a difference from the
/// prediction is a diagnostic, and not a failure. Each line of the compiler's output is reported as a progress step.
Result<CompileReply> compileModels(Context& context, const CompileArguments& arguments);

/// Returns whether the compiled model matches the prediction. Differences are diagnostics.
Result<bool> verifyModel(Context& context, const VerifyArguments& arguments);

}  // namespace rigtailor::operations
