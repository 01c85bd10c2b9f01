#pragma once

#include <QTemporaryDir>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace rigtailor::test {

/// A temporary directory that the destructor removes. Each `name` parameter is relative to it.
class TemporaryDirectory {
public:
    TemporaryDirectory();

    std::filesystem::path getPath(std::string_view name = {}) const;

    /// Writes `bytes` to `name`, creating parent directories, and returns the file's path.
    std::filesystem::path writeFile(std::string_view name, std::string_view bytes) const;
    std::string readFile(std::string_view name) const;

    /// Returns the contents of every entry by relative path; a directory maps to an empty string.
    std::map<std::string, std::string> takeSnapshot() const;

private:
    QTemporaryDir m_directory;
};

}  // namespace rigtailor::test
