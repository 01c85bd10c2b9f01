#pragma once

#include "core/builtin/StockClips.h"
#include "core/operations/source/SimulateOperations.h"
#include "tests/support/Test.h"
#include "tests/support_source/QcProject.h"

namespace rigtailor::test {

/// Writes a `QcProject` to a temporary directory and loads it as a `GameModel`.
struct GameFixture {
    explicit GameFixture(const QcProject& project, const std::map<std::string, std::string>& extraFiles = {}) {
        for (const auto& [name, bytes] : extraFiles) {
            directory.writeFile(name, bytes);
        }
        qc = project.writeTo(directory);
        FileSource files;
        ReadContext context{files, diagnostics};
        model = unwrap(operations::openGameModel(qc, {}, context));
        clips = builtin::createBuiltInClips(model.reference.skeleton);
    }

    Vector3d getJoint(const source::GameRig& rig, const studio::StudioPose& stockFrame, std::string_view bone) const {
        const studio::StudioPose pose = source::computeGamePose(rig, stockFrame);
        return source::computeModelFromBone(rig.bones, pose, source::findBipedBone(rig.bones, bone)).translation();
    }

    TemporaryDirectory directory;
    fs::path qc;
    Diagnostics diagnostics;
    source::GameModel model;
    source::StockClips clips;
};

/// Returns a project with the legs scaled by `legScale` and the ankles at the stock height.
inline QcProject createGroundedProject(double legScale) {
    const auto getAnkleHeight = [](const studio::StudioSkeleton& bones) {
        return studio::toModelSpace(bones)[getCoreBone(bones, "L_Foot")].translation().z();
    };
    QcProject project{.bones = createBiped("hl2_female", legScale)};
    project.bones.front().parentFromBone.translation().z() +=
        getAnkleHeight(source::loadStockSkeleton(*source::findStockSet("hl2_female"))) - getAnkleHeight(project.bones);
    return project;
}

}  // namespace rigtailor::test
