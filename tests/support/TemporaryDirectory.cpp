#include "tests/support/TemporaryDirectory.h"

#include "core/base/FileSource.h"
#include "core/base/Paths.h"
#include "tests/support/Test.h"

#include <fstream>

namespace rigtailor::test {

TemporaryDirectory::TemporaryDirectory() {
    fs::create_directories(getPath());
}

fs::path TemporaryDirectory::getPath(std::string_view name) const {
    // RigTailor searches parent and sibling directories, so nest the directory to isolate it from other tests.
    const fs::path directory = parsePath(m_directory.path().toStdString()) / "parent" / "scratch";
    return name.empty() ? directory : directory / parsePath(name);
}

fs::path TemporaryDirectory::writeFile(std::string_view name, std::string_view bytes) const {
    fs::path file = getPath(name);
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

std::string TemporaryDirectory::readFile(std::string_view name) const {
    return unwrap(FileSource().read(getPath(name)));
}

std::map<std::string, std::string> TemporaryDirectory::takeSnapshot() const {
    std::map<std::string, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(getPath())) {
        const std::string name = formatPath(entry.path().lexically_relative(getPath()));
        files[name] = entry.is_regular_file() ? readFile(name) : "";
    }
    return files;
}

}  // namespace rigtailor::test
