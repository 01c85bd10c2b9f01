#include "app/live/link/ConnectionFile.h"

#include "core/base/FileSource.h"
#include "core/base/JsonText.h"

#include <nlohmann/json.hpp>

namespace rigtailor::live {

std::string serializeConnectionFile(const std::string& socket) {
    return formatJson({{"rigtailor_live", 1}, {"socket", socket}});
}

Result<std::string> readSocketName(const fs::path& file) {
    constexpr size_t maxFileBytes = 8192;
    FileSource files;
    if (!files.findFile(file)) {
        return makeError("live.no-window", {file},
                         "There is no such connection file, so no window is listening. Start one with "
                         "`rigtailor --listen FILE`, and wait for the file to appear.");
    }
    RT_TRY(std::string bytes, files.read(file, maxFileBytes));
    Json content;
    if (parseJson(std::move(bytes), file, content) && content.contains("rigtailor_live") &&
        content.contains("socket") && content["socket"].is_string()) {
        std::string socket = content["socket"].get<std::string>();
        if (socket.substr(socket.find_last_of("/\\") + 1).starts_with(socketPrefix) && !socket.contains('\0')) {
            return socket;
        }
    }
    return makeError(
        "live.bad-file", {file},
        "This is not a connection file, or it is malformed. Use the file that `rigtailor --listen FILE` writes.");
}

}  // namespace rigtailor::live
