#include "core/base/Parallel.h"

#include "tests/support/Test.h"

namespace rigtailor::test {

class ParallelTest : public QObject {
    Q_OBJECT
private slots:
    void runsEachNestedTaskOnce() {
        std::vector<int> callCounts(1000);
        unwrap(runInParallel(10, [&](size_t row) {
            return runInParallel(100, [&](size_t column) {
                ++callCounts[row * 100 + column];
                return Status();
            });
        }));
        QCOMPARE(callCounts, std::vector(1000, 1));
    }

    void returnsErrorOfLowestIndex() {
        const auto failFromSeven = [](size_t index) {
            return index < 7 ? Status() : makeError(std::to_string(index), {}, "Failed.");
        };
        RT_COMPARE_TEXT(getErrorCode(runInParallel(100, failFromSeven)), "7");
    }

    void rethrowsException() {
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc,
                                 unwrap(runInParallel(4, [](size_t) -> Status { throw std::bad_alloc(); })));
    }
};

RT_TEST_CLASS(ParallelTest);

}  // namespace rigtailor::test

#include "ParallelTest.moc"
