#include "tests/fuzz/targets/FuzzTarget.h"
#include "tests/support/Test.h"

#include <format>

namespace rigtailor::test {

class SeedsTest : public QObject {
    Q_OBJECT
private slots:
    /// Every seed must be accepted, because a rejected seed limits fuzzer coverage to its error path.
    void acceptsEverySeed() {
        std::string errors;
        for (const FuzzTarget& target : getFuzzTargets()) {
            const std::vector<std::string> seeds = target.createSeeds();
            QVERIFY(!seeds.empty());
            for (size_t index = 0; index < seeds.size(); ++index) {
                if (const Status status = target.run(seeds[index]); !status) {
                    errors += std::format("{} {}: {}\n", target.name, index, formatDiagnostic(status.error()));
                }
            }
        }
        QVERIFY2(errors.empty(), errors.c_str());
    }
};

RT_TEST_CLASS(SeedsTest);

}  // namespace rigtailor::test

#include "SeedsTest.moc"
