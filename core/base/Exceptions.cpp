#include "core/base/Exceptions.h"

#include <new>

namespace rigtailor::inline base {
namespace {

Diagnostic makeInternalError(std::string_view cause) {
    return makeError("internal.fault", {}, "RigTailor failed on this input ({}). Please report it, with the file.",
                     cause);
}

}  // namespace

Diagnostic makeOutOfMemoryError() {
    return makeError("input.out-of-memory", {},
                     "There is not enough memory for this. Close other programs, or use a smaller file.");
}

Diagnostic describeCurrentException() {
    try {
        throw;
    } catch (const std::bad_alloc&) {
        return makeOutOfMemoryError();
    } catch (const std::exception& exception) {
        return makeInternalError(exception.what());
    } catch (...) {
        return makeInternalError("unknown exception");
    }
}

}  // namespace rigtailor::inline base
