#pragma once

#include "core/operations/Session.h"
#include "tests/support/Test.h"
#include "tests/support_game/MockSteam.h"

namespace rigtailor::test {

/// Runs operations in a new session, with a Steam installation that has no games yet.
struct AddonFixture : MockSteam {
    template <class Reply, class Arguments>
    static operations::Response<Reply> runOperation(operations::OperationFunction<Reply, Arguments> function,
                                                    std::type_identity_t<Arguments> arguments,
                                                    const JobControl& job = {}) {
        const auto reply = std::make_shared<std::shared_ptr<const Reply>>();
        return {operations::Session().run(operations::bindOperation(function, std::move(arguments), reply), job),
                *reply};
    }

    /// Returns the contents of the files below `subdirectory`, by path relative to it, without hidden ones.
    std::map<std::string, std::string> readFiles(const std::string& subdirectory) const {
        std::map<std::string, std::string> files;
        for (const auto& [path, bytes] : directory.takeSnapshot()) {
            if (path.starts_with(subdirectory + '/') && !path.contains("/.") &&
                fs::is_regular_file(directory.getPath(path))) {
                files[path.substr(subdirectory.size() + 1)] = bytes;
            }
        }
        return files;
    }
};

/// Returns the code of the first error of `result`, or "ok".
inline std::string getFirstErrorCode(const operations::OperationResult& result) {
    const auto error = std::ranges::find(result.diagnostics, Severity::Error, &Diagnostic::severity);
    return error == result.diagnostics.end() ? "ok" : error->code;
}

}  // namespace rigtailor::test
