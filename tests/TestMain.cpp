#include "tests/support/Test.h"

#include <QApplication>
#include <QTemporaryDir>

/// Runs every registered test class. `PROGRAM ClassName [function...]` runs one class and accepts Qt Test options.
int main(int argc, char** argv) {
    // Isolate the tests from the user's settings and data directories.
    const QTemporaryDir home;
    for (const char* variable : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"}) {
        qputenv(variable, home.path().toUtf8());
    }
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    if (qEnvironmentVariableIsEmpty("RC_PARAMS")) {
        qputenv("RC_PARAMS", "seed=20260101");
    }
    const QApplication application(argc, argv);
    QStringList arguments = QApplication::arguments();
    const QString classFilter = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : QString();

    // From the second test class on, Qt 6.4's crash handler re-raises the signal in an infinite loop.
    arguments << "-nocrashhandler";

    int failureCount = 0;
    int classCount = 0;
    for (const auto& createTest : rigtailor::test::getTestFactories()) {
        const std::unique_ptr<QObject> test = createTest();
        if (classFilter.isEmpty() || QString(test->metaObject()->className()).section("::", -1) == classFilter) {
            failureCount += QTest::qExec(test.get(), arguments);
            ++classCount;
        }
    }
    if (classCount == 0) {
        qCritical("No test class ran.");
    }
    return failureCount > 0 || classCount == 0 ? 1 : 0;
}
