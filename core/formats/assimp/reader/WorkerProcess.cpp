#include "core/formats/assimp/reader/WorkerProcess.h"

#include "core/base/Paths.h"
#include "core/base/Process.h"

#include <cstdio>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <sys/resource.h>
#endif

namespace rigtailor::assimp {

Result<std::string> runWorker(std::string_view input, const std::stop_token& stop) {
    fs::path program = getOwnProgramPath().replace_filename("rigtailor-assimp");
#ifdef _WIN32
    program += ".exe";
#endif
    std::string output;
    const auto result =
        runProcess({.program = program, .input = input, .stop = stop, .onOutput = [&](std::string_view bytes) {
                        output += bytes;
                    }});
    if (!result) {
        return makeError(
            "assimp.unavailable", {},
            "The importer '{}' could not be started ({}). Reinstall RigTailor, or export the model as GLB or FBX.",
            formatPath(program), result.error().message());
    }
    return output;
}

#ifdef _WIN32

void limitWorkerResources(std::uint64_t cpuSeconds, std::uint64_t memoryBytes) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{.ProcessMemoryLimit = memoryBytes};
    limits.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart = static_cast<LONGLONG>(cpuSeconds * 10'000'000);
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_PROCESS_TIME | JOB_OBJECT_LIMIT_PROCESS_MEMORY | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    const HANDLE job = CreateJobObjectW(nullptr, nullptr);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof(limits));
    AssignProcessToJobObject(job, GetCurrentProcess());
}

#else

void limitWorkerResources(std::uint64_t cpuSeconds, [[maybe_unused]] std::uint64_t memoryBytes) {
    const auto setLimit = [](auto resource, rlim_t value) {
        const rlimit limit{value, value};
        setrlimit(resource, &limit);
    };
    setLimit(RLIMIT_CORE, 0);
    setLimit(RLIMIT_CPU, cpuSeconds);
#ifndef RIGTAILOR_SANITIZED  // AddressSanitizer reserves terabytes of address space.
    setLimit(RLIMIT_AS, memoryBytes);
#endif
}

#endif

std::string readWorkerInput() {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    std::string bytes;
    std::vector<char> buffer(size_t{1} << 16);
    while (const size_t byteCount = std::fread(buffer.data(), 1, buffer.size(), stdin)) {
        bytes.append(buffer.data(), byteCount);
    }
    return bytes;
}

}  // namespace rigtailor::assimp
