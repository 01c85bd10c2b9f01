#include "app/cli/OutOfMemoryHandler.h"

#include "core/base/Exceptions.h"
#include "core/commands/CommandRun.h"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

namespace rigtailor::cli {
namespace {

bool isOutOfMemory(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const std::bad_alloc&) {
        return true;
    } catch (...) {
        return false;
    }
}

}  // namespace

void installOutOfMemoryHandler(bool useJson) {
    // Format the message now, because the handler cannot allocate.
    const Diagnostic error = makeOutOfMemoryError();
    static const std::string message =
        useJson ? commands::CommandResult::fromError(error).replyJson : formatDiagnostic(error) + '\n';
    static std::FILE* const stream = useJson ? stdout : stderr;
    static const std::terminate_handler previousHandler = std::set_terminate([] {
        if (const std::exception_ptr exception = std::current_exception(); exception && isOutOfMemory(exception)) {
            std::fputs(message.c_str(), stream);
            std::fflush(stream);
            std::_Exit(static_cast<int>(operations::ExitStatus::Error));
        }
        previousHandler();
    });
}

}  // namespace rigtailor::cli
