#include "ui/render/Scene.h"

#include "core/builtin/SampleModel.h"
#include "tests/support/Test.h"
#include "ui/render/Floor.h"

namespace rigtailor::test {
namespace {

using namespace render;

Scene createScene(Model model) {
    Scene scene;
    scene.setDrawList({{{.model = std::make_shared<Model>(std::move(model))}}});
    return scene;
}

const BoneSegment& findBoneSegment(const Scene& scene, std::string_view name) {
    const BoneIndex bone = scene.drawList().instances[0].model->skeleton.find(name).value();
    return *std::ranges::find(scene.segments(), InstanceBone{0, bone}, &BoneSegment::owner);
}

Vector3f computeDirection(const BoneSegment& segment) {
    return (segment.tailInWorld - segment.headInWorld).normalized();
}

}  // namespace

class SceneTest : public QObject {
    Q_OBJECT
private slots:
    void alignsLeafBoneWithRigAxis() {
        const std::array<Vector3f, 4> axes{Vector3f(1, 0, 0), Vector3f(0, 1, 0), Vector3f(0, 0, 1), Vector3f(-1, 0, 0)};
        for (const Vector3f& axis : axes) {
            const Quaternionf bend(Eigen::AngleAxisf(0.6F, axis.unitOrthogonal()));
            Model model;
            model.skeleton.add({"foot"}, {});
            model.skeleton.add({"toe", 0}, {bend, axis});
            QVERIFY(computeDirection(findBoneSegment(createScene(model), "toe")).isApprox(bend * axis, 1e-4F));
        }
    }

    void extendsParentDirectionForUnalignedLeaf() {
        Model model;
        model.skeleton.add({"foot"}, {});
        model.skeleton.add({"toe", 0}, {Quaternionf(0, 1, 0, 0), {1, 1, 1}});
        const Vector3f expected = Vector3f::Ones().normalized();
        QVERIFY(computeDirection(findBoneSegment(createScene(model), "toe")).isApprox(expected, 1e-4F));
    }

    void aimsLeafAtSkinAndDimsUnweightedBones() {
        const Scene scene = createScene(builtin::buildSampleModel());
        QCOMPARE_GT(computeDirection(findBoneSegment(scene, "ValveBiped.Bip01_L_Toe0")).z(), 0.8F);
        QVERIFY(!findBoneSegment(scene, "ValveBiped.Bip01_L_Toe0").isDimmed);
        QVERIFY(findBoneSegment(scene, "ValveBiped.Anim_Attachment_LH").isDimmed);
    }

    void translatesRestBoundsOnlyWithRootMotion() {
        Model model;
        model.skeleton.add({"foot"}, {.translation = {0, -1, 0}});
        model.skeleton.add({"head", 0}, {.translation = {0, 2, 0}});
        ModelInstance instance{.model = std::make_shared<Model>(model)};
        const auto computeRestBounds = [&](float x) {
            instance.modelFromBone = {Affine3f(Eigen::Translation3f(x, 0, 0)), Affine3f(Eigen::Translation3f(x, 2, 0))};
            Scene scene;
            scene.setDrawList({{instance}});
            return scene.getRestBounds();
        };
        RT_COMPARE_NEAR(computeRestBounds(0).min().y(), 0, 1e-6);
        RT_COMPARE_NEAR(computeRestBounds(0.1F).center().x(), 0, 1e-6);
        RT_COMPARE_NEAR(computeRestBounds(10).center().x(), 10, 0.3);
    }

    void evictsCacheEntryOfExpiredModel() {
        struct CachedValue {
            explicit CachedValue(const Model& /*model*/) {}
            std::shared_ptr<int> data = std::make_shared<int>();
        };
        ModelCache<CachedValue> cache;
        auto model = std::make_shared<const Model>();
        const std::weak_ptr<int> data = cache.getOrCreate(model).data;
        QCOMPARE(cache.getOrCreate(model).data, data.lock());
        model.reset();
        cache.evictExpiredEntries();
        QVERIFY(data.expired());
    }

    void acceptsIncompleteAndNonFiniteInstances() {
        ModelInstance invalid{.model = std::make_shared<Model>(builtin::buildSampleModel()), .selectedBone = 9999};
        invalid.modelFromBone = toModelSpace(invalid.model->skeleton, invalid.model->skeleton.bindPose);
        invalid.modelFromBone[0].translation().x() = std::numeric_limits<float>::quiet_NaN();
        Scene scene;
        scene.setDrawList({{{}, invalid}});
        QCOMPARE(scene.drawList().instances[1].selectedBone, noBone);
        RT_COMPARE_NEAR(scene.bounds().sizes().y(), 1.7, 0.1);
        QVERIFY(scene.bounds().sizes().allFinite());
    }

    void roundTripsProjectionAndRay() {
        for (const bool isOrthographic : {false, true}) {
            const View view({{1, 2, 3}, 5, 0.7F, -0.4F, isOrthographic}, {640, 400}, {});
            const Vector3f point(1.5F, 2.4F, 2.2F);
            const Ray ray = view.computeRay(view.projectToPixel(point).value());
            QVERIFY((point - ray.origin).normalized().isApprox(ray.direction, 1e-4F));
        }
    }

    void roundsLengthsInBothUnits() {
        RT_COMPARE_NEAR(roundLength(0.13F, RulerUnit::Meters), 0.2, 1e-6);
        RT_COMPARE_NEAR(roundLength(60, RulerUnit::Meters), 100, 1e-4);
        RT_COMPARE_NEAR(roundLength(0.13F, RulerUnit::SourceUnits), 8 * 0.0254, 1e-6);
    }
};

RT_TEST_CLASS(SceneTest);

}  // namespace rigtailor::test

#include "SceneTest.moc"
