#pragma once

#include "tests/bench/harness/Timing.h"

#include <QCoreApplication>
#include <QProcess>

#include <stdexcept>

namespace rigtailor::bench {

inline QString getProgramPath(const QString& name) {
    return QCoreApplication::applicationDirPath() + "/../../bin/" + name;
}

/// Returns the median seconds from start to exit. Throws if `program` fails.
inline double timeProgram(const QString& program, const QStringList& arguments) {
    const auto runProgram = [&] {
        QProcess process;
        process.start(program, arguments);
        if (!process.waitForFinished() || process.exitCode() != 0) {
            throw std::runtime_error(program.toStdString() + " failed");
        }
    };
    return measureSeconds(runProgram, 1.5);
}

}  // namespace rigtailor::bench
