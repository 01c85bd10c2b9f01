#include "tests/core/formats/mmd/MmdBuilder.h"
#include "tests/ui/driver/WindowDriver.h"

namespace rigtailor::test {

class MotionOpeningTest : public QObject {
    Q_OBJECT

    static fs::path writeMotion(const TemporaryDirectory& directory, const char* name) {
        VmdBuilder motion;
        motion.boneKeys.push_back({.bone = "センター"});
        motion.boneKeys.push_back({.bone = "センター", .frame = 6, .translation = {0, -2, 0}});
        return directory.writeFile(name, motion.build());
    }

private slots:
    void init() { clearUserData(); }

    void appliesMotionsToSelectedPmxModel() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        driver.dropFiles({directory.writeFile("doll.pmx", MmdBuilder().buildPmx())});
        // The second motion is opened while the first is selected.
        for (const char* name : {"step.vmd", "jump.vmd"}) {
            driver.dropFiles({writeMotion(directory, name)});
            const auto asset = driver.context.document.findAsset(driver.context.selection.model());
            QVERIFY(asset != nullptr && asset->path.filename() == name);
            QVERIFY(asset->skeletonFile.filename() == "doll.pmx");
            QVERIFY(asset->model->skeleton.find("左ひざ").has_value());
            RT_COMPARE_NEAR(asset->model->clips.at(0).duration, 0.2, 1e-4);
        }
    }

    void promptsForModelIfNoneIsSelected() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        driver.queueFileSelection(directory.writeFile("doll.pmx", MmdBuilder().buildPmx()));
        driver.dropFiles({writeMotion(directory, "step.vmd")});
        RT_WAIT_UNTIL(driver.context.selectedModel() != nullptr);
        QVERIFY(!driver.hasPendingResponses());
        QCOMPARE(driver.context.selectedModel()->clips.size(), size_t{1});
    }
};

RT_TEST_CLASS(MotionOpeningTest);

}  // namespace rigtailor::test

#include "MotionOpeningTest.moc"
