#pragma once

#include "core/base/Schema.h"
#include "core/operations/Context.h"

#include <functional>
#include <type_traits>

namespace rigtailor::operations {

/// The signature of every operation. If it fails, `Context::change` is discarded.
template <class Reply, class Arguments>
using OperationFunction = Result<Reply> (*)(Context&, const Arguments&);

/// An operation that is bound to its arguments. It may run more than once: see `Session::apply`.
using Operation = std::function<Status(Context&)>;

/// A bound operation that edits a QC and returns the diff. `Repair::action` holds this or an `Operation`.
using PatchOperation = std::function<Result<std::string>(Context&, bool isDryRun, bool isForced)>;

struct OperationResult {
    ExitStatus exitStatus = ExitStatus::Success;
    Diagnostics diagnostics;  ///< If the operation has failed, the last one is the cause.
    std::vector<WrittenFile> writtenFiles;
    bool wasCancelled = false;  ///< Implies `isError`.

    bool isError() const { return exitStatus == ExitStatus::Error; }
};

template <class Reply>
struct Response : OperationResult {
    std::shared_ptr<const Reply> reply;  ///< Null if the operation has returned an error or `Reply` is void.
};

/// Binds `function` to the argument `values`, which are validated if they have a schema. Stores the reply in `*reply`,
/// if given.
template <class Reply, class Arguments>
Operation bindOperation(OperationFunction<Reply, Arguments> function, std::type_identity_t<Arguments> values,
                        const std::shared_ptr<std::shared_ptr<const std::type_identity_t<Reply>>>& reply = nullptr) {
    return [function, arguments = std::move(values), reply](Context& context) -> Status {
        if (reply) {
            reply->reset();
        }
        if constexpr (HasSchema<Arguments>) {
            RT_CHECK(validateTypedArguments(Arguments::getSchema(), &arguments));
        }
        Result<Reply> result = function(context, arguments);
        RT_CHECK(result ? Status() : result.error());
        if constexpr (!std::is_void_v<Reply>) {
            if (reply) {
                *reply = std::make_shared<const Reply>(*std::move(result));
            }
        }
        return {};
    };
}

struct NoArguments {
    static const Schema& getSchema();
};

/// The arguments of an operation that takes only a model of the project.
struct AssetArguments {
    AssetId assetId = 0;

    static const Schema& getSchema();
};

/// The arguments of an operation that writes a sample into a directory.
struct SampleArguments {
    fs::path outputDirectory;
    bool isDryRun = false;

    static const Schema& getSchema();
};

}  // namespace rigtailor::operations
