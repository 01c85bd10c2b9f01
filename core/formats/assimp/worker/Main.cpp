#include "core/base/Exceptions.h"
#include "core/formats/assimp/reader/WorkerProcess.h"
#include "core/formats/assimp/worker/SceneImport.h"

#include <cstdio>

namespace rigtailor::assimp {
namespace {

Result<ImportReply> importCatchingExceptions(ImportRequest request) {
    try {
        return importScene(std::move(request));
    } catch (...) {
        return describeCurrentException();
    }
}

}  // namespace
}  // namespace rigtailor::assimp

int main(int argc, char** /*argv*/) {
    using namespace rigtailor;
    using namespace assimp;
    const std::string input = argc == 1 ? readWorkerInput() : "";
    std::optional<ImportRequest> request = deserializeRequest(input);
    if (!request) {
        std::fputs("rigtailor-assimp is RigTailor's internal importer. Use rigtailor-cli convert.\n", stderr);
        return 2;
    }
    const std::uint64_t megabytes = input.size() >> 20;
    limitWorkerResources(10 + 5 * megabytes, (1024 + 100 * megabytes) << 20);
    Result<ImportReply> result = importCatchingExceptions(*std::move(request));
    ImportReply reply = result ? *std::move(result)
                               : ImportReply{result.error().code, result.error().message, result.error().location.line};
    const std::string output = serializeReply(reply);
    return std::fwrite(output.data(), 1, output.size(), stdout) == output.size() ? 0 : 1;
}
