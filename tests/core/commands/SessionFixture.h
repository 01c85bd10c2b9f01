#pragma once

#include "core/base/Paths.h"
#include "core/commands/CommandRun.h"
#include "tests/support/TemporaryDirectory.h"

#include <nlohmann/json.hpp>

namespace rigtailor::test {

/// Base class for tests that run commands on files in a temporary directory.
class SessionFixture {
protected:
    std::string getPath(std::string_view name) const { return formatPath(m_directory.getPath(name)); }

    commands::CommandResult runCommand(std::string command, const Json& arguments) {
        return commands::runCommand(m_session, {std::move(command), arguments.dump()});
    }

    TemporaryDirectory m_directory;
    operations::Session m_session;
};

}  // namespace rigtailor::test
