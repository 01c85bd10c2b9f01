#include "ui/session/AsyncValue.h"

#include "tests/ui/driver/WindowDriver.h"

namespace rigtailor::test {

class AsyncValueTest : public QObject {
    Q_OBJECT

    /// Throws if `key` is negative. If it is 0, runs until it is stopped.
    static Result<int> computeDouble(operations::Context& context, const int& key) {
        while (key == 0 && !context.job.stop.stop_requested()) {
            std::this_thread::yield();
        }
        return key < 0 ? throw std::runtime_error("negative key") : 2 * key;
    }

private slots:
    void dropsStaleResultsAndReportsExceptions() {
        ui::EditorContext context;
        int notificationCount = 0;
        ui::AsyncValue<int, int> doubled(context.document, computeDouble, [&] { ++notificationCount; });
        for (const int key : {0, 1, 21}) {
            QVERIFY(doubled.setKey("Doubling", key));
        }
        QVERIFY(!doubled.setKey("Doubling", 21));
        RT_WAIT_UNTIL(!doubled.isRunning());
        QCOMPARE(*doubled.value(), 42);
        QCOMPARE(notificationCount, 1);

        doubled.setKey("Doubling", -1);
        RT_WAIT_UNTIL(!doubled.isRunning());
        QCOMPARE(doubled.value(), nullptr);
        RT_COMPARE_TEXT(doubled.response().diagnostics.at(0).code, "internal.fault");
    }
};

RT_TEST_CLASS(AsyncValueTest);

}  // namespace rigtailor::test

#include "AsyncValueTest.moc"
