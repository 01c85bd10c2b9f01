#pragma once

#include "core/base/Result.h"

#include <cstdint>
#include <stop_token>

namespace rigtailor::assimp {

/// Runs `rigtailor-assimp` with `input` as its standard input, and returns its standard output, which is incomplete if
/// the worker crashes or `stop` terminates it. The worker must read all of its input before it writes.
Result<std::string> runWorker(std::string_view input, const std::stop_token& stop);

/// These two functions are for the worker. The first also switches both standard streams to binary mode.
std::string readWorkerInput();

/// Makes the system terminate the calling process, without a crash report, once it exceeds either limit.
void limitWorkerResources(std::uint64_t cpuSeconds, std::uint64_t memoryBytes);

}  // namespace rigtailor::assimp
