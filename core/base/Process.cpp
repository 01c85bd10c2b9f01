#include "core/base/Process.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"

#include <array>
#include <cstdlib>
#include <fstream>

#ifdef _WIN32
#include <windows.h>

#include <mutex>
#include <thread>
#else
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#endif

namespace rigtailor::inline base {
namespace {

constexpr size_t outputChunkBytes = 1 << 16;
constexpr int processPollMilliseconds = 20;

/// Returns the reason to kill a process that was started at `startTime`, if there is one.
std::optional<ProcessEnd> findKillReason(const ProcessOptions& options,
                                         std::chrono::steady_clock::time_point startTime) {
    if (options.stop.stop_requested()) {
        return ProcessEnd::Cancelled;
    }
    const bool isExpired = options.timeout && std::chrono::steady_clock::now() - startTime > *options.timeout;
    return isExpired ? std::optional(ProcessEnd::TimedOut) : std::nullopt;
}

}  // namespace

#ifdef _WIN32

namespace {

using OwnedHandle = std::unique_ptr<void, decltype([](HANDLE handle) { CloseHandle(handle); })>;

/// Quotes `argument` by the rules of `CommandLineToArgvW`.
std::wstring quoteArgument(std::wstring_view argument) {
    std::wstring quoted = L"\"";
    size_t backslashCount = 0;
    for (const wchar_t character : argument) {
        quoted.append(character == L'"' ? backslashCount + 1 : 0, L'\\').push_back(character);
        backslashCount = character == L'\\' ? backslashCount + 1 : 0;
    }
    return quoted.append(backslashCount, L'\\') + L'"';
}

struct ChildProcess {
    OwnedHandle job;  ///< Closing it kills the process tree.
    OwnedHandle process;
    OwnedHandle input;
    OwnedHandle output;
};

std::expected<ChildProcess, std::error_code> startProcess(const ProcessOptions& options) {
    // Windows would pass a batch file's arguments through cmd.exe.
    if (getLowerExtension(options.program) != ".exe") {
        return std::unexpected(std::make_error_code(std::errc::executable_format_error));
    }
    std::wstring commandLine = quoteArgument(options.program.native());
    for (const std::string& argument : options.arguments) {
        commandLine += L' ' + quoteArgument(parsePath(argument).native());
    }
    ChildProcess child{OwnedHandle(CreateJobObjectW(nullptr, nullptr))};
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION jobLimits{};
    jobLimits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    SetInformationJobObject(child.job.get(), JobObjectExtendedLimitInformation, &jobLimits, sizeof(jobLimits));

    // A process inherits every inheritable handle, including those that another thread has created for its child.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW), .dwFlags = STARTF_USESTDHANDLES};
    HANDLE input = nullptr;
    HANDLE output = nullptr;
    const bool hasPipes = CreatePipe(&startup.hStdInput, &input, nullptr, 0) &&
                          CreatePipe(&output, &startup.hStdOutput, nullptr, 0) &&
                          SetHandleInformation(startup.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
                          SetHandleInformation(startup.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    const std::array childEnds{OwnedHandle(startup.hStdInput), OwnedHandle(startup.hStdOutput)};
    child.input.reset(input);
    child.output.reset(output);
    startup.hStdError = options.capturesErrorOutput ? startup.hStdOutput : nullptr;
    PROCESS_INFORMATION information{};
    if (!hasPipes || !CreateProcessW(options.program.c_str(), commandLine.data(), nullptr, nullptr, TRUE,
                                     CREATE_NO_WINDOW | CREATE_SUSPENDED, nullptr,
                                     options.workingDirectory.empty() ? nullptr : options.workingDirectory.c_str(),
                                     &startup, &information)) {
        return std::unexpected(std::error_code(static_cast<int>(GetLastError()), std::system_category()));
    }
    child.process.reset(information.hProcess);
    AssignProcessToJobObject(child.job.get(), information.hProcess);
    ResumeThread(OwnedHandle(information.hThread).get());
    return child;
}

}  // namespace

std::expected<ProcessResult, std::error_code> runProcess(const ProcessOptions& options) {
    auto child = startProcess(options);
    if (!child) {
        return std::unexpected(child.error());
    }
    ProcessResult result;
    // Reads of a pipe block, so another thread kills the job, which closes the pipe.
    std::jthread watchdog([&, startTime = std::chrono::steady_clock::now()](const std::stop_token& watchdogStop) {
        std::optional<ProcessEnd> killReason;
        while (!killReason && !watchdogStop.stop_requested() &&
               WaitForSingleObject(child->process.get(), processPollMilliseconds) == WAIT_TIMEOUT) {
            killReason = findKillReason(options, startTime);
        }
        DWORD exitStatus = 0;
        GetExitCodeProcess(child->process.get(), &exitStatus);
        result = {killReason.value_or(ProcessEnd::Exited), static_cast<int>(exitStatus)};
        TerminateJobObject(child->job.get(), 1);
        WaitForSingleObject(child->process.get(), INFINITE);
    });
    DWORD byteCount = 0;
    if (!options.input.empty()) {
        WriteFile(child->input.get(), options.input.data(), static_cast<DWORD>(options.input.size()), &byteCount,
                  nullptr);
    }
    child->input.reset();
    std::vector<char> buffer(outputChunkBytes);
    while (ReadFile(child->output.get(), buffer.data(), outputChunkBytes, &byteCount, nullptr)) {
        options.onOutput({buffer.data(), byteCount});
    }
    watchdog.join();
    return result;
}

std::optional<std::filesystem::path> findProgram(const std::filesystem::path& name) {
    std::wstring path(32768, L'\0');
    path.resize(SearchPathW(nullptr, name.c_str(), L".exe", static_cast<DWORD>(path.size()), path.data(), nullptr));
    return path.empty() ? std::nullopt : std::optional<std::filesystem::path>(path);
}

std::filesystem::path getOwnProgramPath() {
    std::wstring path(32768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return path;
}

#else

namespace {

/// Returns the parent of each process in /proc, as a map from parent to child.
std::multimap<pid_t, pid_t> readProcessTree() {
    std::multimap<pid_t, pid_t> children;
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error); !error && entry != std::default_sentinel;
         entry.increment(error)) {
        const std::optional<int> process = parseInteger(entry->path().filename().native());
        if (std::string line; process && std::getline(std::ifstream(entry->path() / "stat"), line)) {
            // The line is "PID (NAME) STATE PARENT ...", and NAME may contain any character.
            const std::vector<std::string_view> fields = split(std::string_view(line).substr(line.rfind(')') + 1), ' ');
            children.emplace(fields.size() > 2 ? parseInteger(fields[2]).value_or(0) : 0, *process);
        }
    }
    return children;
}

/// Kills the process group of `root`, and the descendants that have left the group.
void killProcessTree(pid_t root) {
    kill(-root, SIGSTOP);
    std::multimap<pid_t, pid_t> children = readProcessTree();
    std::vector<pid_t> tree{root};
    for (size_t index = 0; index < tree.size(); ++index) {
        while (const auto child = children.extract(tree[index])) {
            tree.push_back(child.mapped());
        }
    }
    kill(-root, SIGKILL);
    for (const pid_t process : tree) {
        kill(process, SIGKILL);
    }
}

std::vector<char*> toPointerArray(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> listEnvironment(const std::map<std::string, std::string>& overrides) {
    std::vector<std::string> variables;
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (const std::string text = *variable; !overrides.contains(text.substr(0, text.find('=')))) {
            variables.push_back(text);
        }
    }
    for (const auto& [name, value] : overrides) {
        variables.push_back(std::format("{}={}", name, value));
    }
    return variables;
}

/// The destructor kills the child unless it has exited.
class ChildProcess {
public:
    explicit ChildProcess(const ProcessOptions& options) : m_options(options), m_remainingInput(options.input) {}
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    ~ChildProcess() {
        if (m_process > 0) {
            killProcessTree(m_process);
            while (waitpid(m_process, nullptr, 0) < 0 && errno == EINTR) {
            }
        }
        for (int& descriptor : m_descriptors) {
            closeDescriptor(descriptor);
        }
    }

    /// Returns 0 or an error number.
    int start() {
        // Unlike a pipe, a socket can be written without the risk of SIGPIPE.
        if (pipe2(&m_descriptors[Output], O_CLOEXEC) != 0 || fcntl(m_descriptors[Output], F_SETFL, O_NONBLOCK) != 0 ||
            (!m_remainingInput.empty() &&
             socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, &m_descriptors[Input]) != 0)) {
            return errno;
        }
        std::vector<std::string> arguments{m_options.program.native()};
        arguments.append_range(m_options.arguments);
        std::vector<std::string> environment = listEnvironment(m_options.environment);
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        const auto redirectStream = [&](int stream, int descriptor) {
            return descriptor < 0 ? posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
                                  : posix_spawn_file_actions_adddup2(&actions, descriptor, stream);
        };
        redirectStream(STDIN_FILENO, m_descriptors[ChildInput]);
        redirectStream(STDOUT_FILENO, m_descriptors[ChildOutput]);
        redirectStream(STDERR_FILENO, m_options.capturesErrorOutput ? m_descriptors[ChildOutput] : -1);
        if (!m_options.workingDirectory.empty()) {
            posix_spawn_file_actions_addchdir_np(&actions, m_options.workingDirectory.c_str());
        }
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, m_options.hasOwnProcessGroup ? POSIX_SPAWN_SETPGROUP : 0);
        const int error = posix_spawn(&m_process, m_options.program.c_str(), &actions, &attributes,
                                      toPointerArray(arguments).data(), toPointerArray(environment).data());
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
        closeDescriptor(m_descriptors[ChildInput]);
        closeDescriptor(m_descriptors[ChildOutput]);
        m_process = error == 0 ? m_process : 0;
        return error;
    }

    /// The end of the output does not mark the exit: a daemon such as wineserver inherits the pipe and keeps it open.
    ProcessResult waitForExit() {
        const auto startTime = std::chrono::steady_clock::now();
        for (;;) {
            if (const std::optional<ProcessEnd> killReason = findKillReason(m_options, startTime)) {
                return {*killReason};
            }
            int status = 0;
            if (const pid_t reaped = waitpid(m_process, &status, WNOHANG); reaped != 0) {
                m_process = 0;
                while (readOutput() && !findKillReason(m_options, startTime)) {
                }
                if (reaped < 0) {
                    return {ProcessEnd::Exited, -1};  // The status is lost if SIGCHLD is ignored.
                }
                return WIFSIGNALED(status) ? ProcessResult{ProcessEnd::Signaled, WTERMSIG(status)}
                                           : ProcessResult{ProcessEnd::Exited, WEXITSTATUS(status)};
            }
            std::array events{pollfd{m_descriptors[Output], POLLIN, 0}, pollfd{m_descriptors[Input], POLLOUT, 0}};
            poll(events.data(), events.size(), m_descriptors[Output] < 0 ? 1 : processPollMilliseconds);
            writeInput();
            readOutput();
        }
    }

private:
    enum DescriptorIndex { Output, ChildOutput, Input, ChildInput };

    static void closeDescriptor(int& descriptor) {
        if (descriptor >= 0) {
            close(std::exchange(descriptor, -1));
        }
    }

    void writeInput() {
        if (m_descriptors[Input] < 0) {
            return;
        }
        const ssize_t byteCount =
            send(m_descriptors[Input], m_remainingInput.data(), m_remainingInput.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        m_remainingInput.remove_prefix(std::max<ssize_t>(byteCount, 0));
        if (m_remainingInput.empty() || (byteCount < 0 && errno != EAGAIN && errno != EINTR)) {
            closeDescriptor(m_descriptors[Input]);
        }
    }

    /// Returns whether there was output.
    bool readOutput() {
        const ssize_t byteCount =
            m_descriptors[Output] < 0 ? 0 : read(m_descriptors[Output], m_buffer.data(), m_buffer.size());
        if (byteCount > 0) {
            m_options.onOutput({m_buffer.data(), static_cast<size_t>(byteCount)});
        } else if (byteCount == 0) {
            closeDescriptor(m_descriptors[Output]);
        }
        return byteCount > 0;
    }

    const ProcessOptions& m_options;
    std::string_view m_remainingInput;
    std::vector<char> m_buffer = std::vector<char>(outputChunkBytes);
    std::array<int, 4> m_descriptors{-1, -1, -1, -1};
    pid_t m_process = 0;
};

}  // namespace

std::expected<ProcessResult, std::error_code> runProcess(const ProcessOptions& options) {
    ChildProcess child(options);
    if (const int error = child.start(); error != 0) {
        return std::unexpected(std::error_code(error, std::generic_category()));
    }
    return child.waitForExit();
}

std::optional<std::filesystem::path> findProgram(const std::filesystem::path& name) {
    const char* const searchPath = std::getenv("PATH");
    for (const std::string_view directory : split(name.has_parent_path()  ? "."
                                                  : searchPath == nullptr ? "/usr/bin"
                                                                          : searchPath,
                                                  ':')) {
        std::filesystem::path path = toAbsolutePath(directory / name);
        if (std::error_code ignored; is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) {
            return path;
        }
    }
    return std::nullopt;
}

std::filesystem::path getOwnProgramPath() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

#endif

}  // namespace rigtailor::inline base
