#include "core/garment/Distortion.h"
#include "core/garment/FitMetrics.h"
#include "core/garment/FittedModel.h"
#include "core/garment/Inpainting.h"
#include "core/garment/PokeThrough.h"
#include "core/model/Invariants.h"
#include "tests/core/garment/Tubes.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

#include <numeric>

namespace rigtailor::test {

using namespace garment;

Mesh createBand(std::optional<PropertyValue> rigid, std::string name = "band", float bottom = 0.9F) {
    Mesh band = createTube({std::move(name), 0.11F, bottom, bottom + 0.22F, 4, 12});
    if (rigid) {
        band.properties["rigid"] = *rigid;
    }
    return band;
}

struct LegFixture {
    explicit LegFixture(std::vector<Mesh> meshes, const Model& leg = createTubeLeg(), const GarmentEdits& edits = {}) {
        const auto body = std::make_shared<const BodyMesh>(unwrap(prepareBody(leg, {}, {}, diagnostics)));
        const std::array files{
            GarmentFile{"band.glb", std::make_shared<const Model>(Model{.meshes = std::move(meshes)})}};
        binding = unwrap(bindGarments(body, files, diagnostics));
        rigidity = computeRigidity(binding, {&edits, 1}, diagnostics);
    }

    GarmentFit fitShape(const ShapeWeights& shape) const {
        return computeGarmentFit(binding, rigidity, applyShapes(*binding.body, shape), false);
    }
    bool hasCode(std::string_view code) const { return findByCode(diagnostics, code) != nullptr; }

    Diagnostics diagnostics;
    GarmentBinding binding;
    Rigidity rigidity;
};

float computeMaxDistance(std::span<const Vector3f> a, std::span<const Vector3f> b) {
    float maxDistance = 0;
    for (size_t vertex = 0; vertex < a.size(); ++vertex) {
        maxDistance = std::max(maxDistance, a[vertex].allFinite() ? (a[vertex] - b[vertex]).norm() : 1e9F);
    }
    return maxDistance;
}

/// Returns a random point on a coarse grid, so that coincident and collinear points are frequent.
Vector3f generateGridPoint() {
    const auto step = rc::gen::resize(100, rc::gen::inRange(-3, 4));
    return Vector3f(*step, *step, *step) / 4;
}

/// Returns two leg meshes, each fully weighted to a separate bone.
Model createTwoLegs() {
    Model legs{.skeleton = buildTestSkeleton({{"left", ""}, {"right", ""}})};
    for (const BoneIndex bone : {0, 1}) {
        Mesh& mesh = legs.meshes.emplace_back(createTube({.name = "leg", .centerX = bone == 0 ? 0.2F : -0.2F}));
        const size_t count = mesh.positions.size();
        mesh.skin = {{{bone}}, 1, std::vector<std::uint16_t>(count), std::vector<float>(count, 1)};
    }
    return legs;
}

class GarmentBindingTest : public QObject {
    Q_OBJECT
private slots:
    void matchesBruteForceNearestTriangle() {
        for (const float offset : {0.0F, 300.0F}) {
            const Affine3f transform =
                Eigen::Translation3f(offset, 0, -offset) * Eigen::AngleAxisf(0.7F, Vector3f(1, 2, 3).normalized());
            MergedSurface tube;
            tube.appendMesh(createTube({.top = 0.2F, .rings = 20, .sides = 60}));
            std::vector<Vector3f>& points = tube.positions;
            for (Vector3f& position : points) {
                position = transform * position;
            }
            const TriangleTree tree(tube.triangles, points);
            for (const float radius : {0.02F, 0.1F, 0.13F}) {
                for (const Vector3f& localPoint : createTube({"", radius, -0.03F, 0.22F, 6, 13}).positions) {
                    const Vector3f query = transform * localPoint;
                    float minDistance = std::numeric_limits<float>::infinity();
                    for (const auto& [a, b, c] : tube.triangles) {
                        const auto nearest = findNearestOnTriangle(query, points[a], points[b], points[c]);
                        minDistance = std::min(minDistance, nearest.squaredDistance);
                    }
                    RT_COMPARE_NEAR(std::sqrt(tree.findNearest(query).squaredDistance), std::sqrt(minDistance), 1e-7);
                }
            }
        }
    }

    void findsNearestPointOnRandomTriangles() {
        QVERIFY(rc::check([] {
            std::vector<Vector3f> points;
            std::vector<TriangleCorners> triangles;
            const std::uint32_t count = *rc::gen::resize(100, rc::gen::inRange(1, 40));
            for (std::uint32_t first = 0; first < 3 * count; first += 3) {
                points.insert(points.end(), {generateGridPoint(), generateGridPoint(), generateGridPoint()});
                triangles.push_back({first, first + 1, first + 2});
            }
            const TriangleTree tree(triangles, points);
            RC_PRE(tree.size() > 0U);
            const Vector3f query = 1.7F * generateGridPoint();
            const NearestPoint hit = tree.findNearest(query);
            const auto getDistance = [&](const TriangleCorners& indices, const Vector3f& uvw) {
                const auto& [i, j, k] = indices;
                return (uvw.x() * points[i] + uvw.y() * points[j] + uvw.z() * points[k] - query).squaredNorm();
            };
            RC_ASSERT(hit.barycentrics.minCoeff() >= 0 && std::abs(hit.barycentrics.sum() - 1) < 1e-5F);
            RC_ASSERT(std::abs(getDistance(triangles[hit.triangle], hit.barycentrics) - hit.squaredDistance) < 1e-4F);
            std::erase_if(triangles, [&](const TriangleCorners& corners) { return !isValidTriangle(corners, points); });
            for (const TriangleCorners& corners : triangles) {
                for (int a = 0; a <= 8; ++a) {
                    for (int b = 0; a + b <= 8; ++b) {
                        RC_ASSERT(getDistance(corners, Vector3f(a, b, 8 - a - b) / 8) > hit.squaredDistance - 1e-4F);
                    }
                }
            }
        }));
    }

    void recoversSimilarityWithoutReflection() {
        QVERIFY(rc::check([] {
            const size_t count = *rc::gen::resize(100, rc::gen::inRange(1, 7));
            const Quaternionf rotation =
                makeRotation((generateGridPoint() + Vector3f::Constant(0.1F)).normalized(), *rc::gen::inRange(0, 361));
            const float scale = 1.5F + generateGridPoint().x();
            const Vector3f translation = 10 * generateGridPoint();
            std::vector<std::uint32_t> vertices(count);
            std::iota(vertices.begin(), vertices.end(), 0);
            std::vector<float> weights;
            std::vector<Vector3f> rest;
            std::vector<Vector3f> moved;
            std::vector<Vector3f> mirrored;
            for (size_t vertex = 0; vertex < count; ++vertex) {
                weights.push_back(1 + generateGridPoint().x());
                rest.push_back(generateGridPoint());
                moved.emplace_back(translation + scale * (rotation * rest.back()));
                mirrored.emplace_back(-rest.back());
            }
            const PartTransform transform = fitPartTransform(vertices, weights, rest, moved);
            RC_ASSERT(std::abs(fitPartTransform(vertices, weights, rest, mirrored).rotation.determinant() - 1) < 1e-4F);
            std::ranges::transform(rest, rest.begin(), transform);
            RC_ASSERT(computeMaxDistance(rest, moved) < 2e-3F);
        }));
    }

    void computesScaleFromRmsRadius() {
        const std::vector<Vector3f> rest{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
        const std::vector<Vector3f> moved{{3, 0, 0}, {-3, 0, 0}, {0, 1, 0}, {0, -1, 0}};
        const std::vector<std::uint32_t> all{0, 1, 2, 3};
        RT_COMPARE_NEAR(fitPartTransform(all, std::vector<float>(4, 1), rest, moved).scale, std::sqrt(5.0), 1e-6);
        QCOMPARE(fitPartTransform(std::span(all).first(1), std::vector<float>(1, 1), rest, moved).scale, 1.0F);
    }

    void preservesRestShapeAndExportsValidModel() {
        QVERIFY(rc::check([] {
            Mesh garment{.name = "scrap", .properties = {{"rigid", std::string("paint")}}};
            garment.attributes = {{"_RIGID"}};
            for (std::uint32_t vertex = 0; vertex < 12; ++vertex) {
                garment.positions.emplace_back(generateGridPoint() / 3 + Vector3f::UnitY());
                garment.normals.emplace_back(Vector3f::UnitZ());
                garment.indices.push_back(vertex);
                garment.attributes[0].values.push_back(2 * generateGridPoint().x());
            }
            garment.parts = {{0, 12}};
            LegFixture leg({garment}, createTubeLeg(6, 6));
            RC_ASSERT(computeMaxDistance(leg.fitShape({}).positions, garment.positions) < 1e-4F);
            leg.binding.clothWeights = unwrap(inpaintWeights(leg.binding, {}, leg.diagnostics));
            const FitOptions options{
                {{"wide", 2 * generateGridPoint().x()}, {"small", 2.66667F * generateGridPoint().x()}}};
            const Model model =
                unwrap(buildFittedModel(leg.binding, leg.rigidity, *leg.binding.body, options, FitFormat::Gltf));
            RC_ASSERT(getErrorCode(checkInvariants(model, {})) == "ok");
        }));
    }

    void blendsClothAndRigidByRigidity() {
        const LegFixture rigid({createBand(true)});
        const GarmentFit fit = rigid.fitShape({{"wide", 1}});
        QCOMPARE_LT(computeGroupDistortion(rigid.binding, rigid.rigidity.groups.at(0), fit.positions), 1e-5F);
        QCOMPARE_GT(computeGroupDistortion(rigid.binding, rigid.rigidity.groups[0], fit.clothPositions), 0.03F);
        QCOMPARE_LT(std::ranges::max(computeEdgeStrains(rigid.binding, rigid.rigidity, fit.positions)), 1e-3F);
        QCOMPARE_GT(std::ranges::max(computeEdgeStrains(rigid.binding, rigid.rigidity, fit.clothPositions)), 0.3F);
        std::vector<Vector3f> blended = fit.positions;
        for (size_t vertex = 0; vertex < blended.size(); ++vertex) {
            blended[vertex] = 0.25F * fit.positions[vertex] + 0.75F * fit.clothPositions[vertex];
        }
        QCOMPARE_LT(computeMaxDistance(LegFixture({createBand(0.25)}).fitShape({{"wide", 1}}).positions, blended),
                    1e-5F);
    }

    void updatesClothNormals() {
        const LegFixture cloth({createTube({"sleeve", 0.101F, 0.5F, 1.5F, 10, 24})});
        const GarmentFit fit = cloth.fitShape({{"wide", 1}});
        const size_t diagonal = 5 * 25 + 15;
        QVERIFY(cloth.binding.surface.normals[diagonal].isApprox(Vector3f(1, 0, 1).normalized(), 1e-3F));
        QVERIFY(fit.normals[diagonal].isApprox(Vector3f(1, 0, 2).normalized(), 0.03F));
    }

    void averagesGroupWeightsByRigidity() {
        GarmentBinding binding;
        binding.nearestWeights = {VertexWeights{{{1, 1}}}, VertexWeights{{{2, 1}}}, VertexWeights{{{3, 1}}}};
        binding.clothWeights = binding.nearestWeights;
        const Rigidity rigidity{{}, {1, 1, 0.5F}, {0, 0, 0}, {{.vertices = {0, 1, 2}}}};
        const GarmentWeights averaged = computeSkinWeights(binding, rigidity, RigidWeights::Average);
        RT_COMPARE_NEAR(averaged.perGroup[0][2].weight, 0.2, 1e-6);
        QCOMPARE(averaged.perVertex[2][0].bone, 3);
        RT_COMPARE_NEAR(averaged.perVertex[2][0].weight, 0.6, 1e-6);
        QCOMPARE(computeSkinWeights(binding, rigidity, RigidWeights::Dominant).perVertex[1][0].weight, 1.0F);
        QCOMPARE(computeSkinWeights(binding, rigidity, RigidWeights::Average, 2).perVertex[2][2].weight, 0.0F);
    }

    void avoidsClipDistortionWithDominantBone() {
        const LegFixture leg({createBand(true)});
        const GroupMetrics metrics = unwrap(measureFit(leg.binding, leg.rigidity, *leg.binding.body, {})).groups.at(0);
        QCOMPARE_GT(metrics.averageModeDistortion, 0.01F);
        QCOMPARE_LT(metrics.dominantModeDistortion, 1e-5F);
    }

    void readsEverySourceOfRigidity() {
        const auto getRigidity = [](const Mesh& mesh) { return LegFixture({mesh}).rigidity.values.at(0); };
        QCOMPARE(getRigidity(createBand({})), 0.0F);
        QCOMPARE(getRigidity(createBand(2.5)), 1.0F);
        QCOMPARE(getRigidity(createBand({}, "band_RIGID.001")), 1.0F);
        QCOMPARE(getRigidity(createBand(0.0, "band_rigid")), 0.0F);
        Mesh painted = createBand(std::string("paint"));
        painted.attributes = {{"COLOR_0", 3, std::vector<float>(3 * painted.positions.size(), 0.216F)}};
        QCOMPARE(getRigidity(painted), 0.216F);
        painted.attributes.push_back({"__Rigid", 1, std::vector<float>(painted.positions.size(), 0.5F)});
        QCOMPARE(getRigidity(painted), 0.5F);
        QCOMPARE(LegFixture({painted}, createTubeLeg(), {{"band", {.rigid = false}}}).rigidity.groups.size(),
                 size_t{0});

        const LegFixture named({createBand(std::string("armour")), createBand(true, "body-reference"),
                                createBand(true, "a-ignore"), createBand(std::string("armour"), "band", 0.2F)});
        QCOMPARE(named.rigidity.groups.size(), size_t{1});
        QCOMPARE(named.rigidity.groups[0].objects, (std::vector<size_t>{0, 1}));
        RT_COMPARE_TEXT(named.binding.objects.at(1).key, "band (2)");
    }

    void warnsOfSuspiciousRigidityValues() {
        QVERIFY(LegFixture({createBand(std::string("0.5"))}).hasCode("garment.number-as-text"));
        QVERIFY(LegFixture({createBand(std::string("Parts"))}).hasCode("garment.keyword-case"));
        QVERIFY(LegFixture({createBand(std::string("paint"))}).hasCode("garment.paint-without-colours"));
        QVERIFY(LegFixture({createBand({}, "hat_rigid_hat")}).hasCode("garment.lost-suffix"));
        QVERIFY(LegFixture({createBand(std::vector{1.0, 2.0})}).hasCode("garment.unreadable-setting"));
        QCOMPARE(LegFixture({createBand(true)}).diagnostics.size(), size_t{0});
    }

    void splitsIslandsAtZeroRigidityNotAtSeams() {
        Mesh band = createBand({});
        band.attributes = {{"_RIGID"}};
        for (const Vector3f& position : band.positions) {
            band.attributes[0].values.push_back(position.z() > 0.1F ? 0 : 1);
        }
        QCOMPARE(LegFixture({band}).rigidity.groups.size(), size_t{1});
        const RigidityStroke eraser{{{0, 0.9F, -0.11F}, {0, 1.01F, -0.11F}, {0, 1.12F, -0.11F}}, 0.13F, 0};
        QCOMPARE(LegFixture({band}, createTubeLeg(), {{"band", {.strokes = {eraser}}}}).rigidity.groups.size(),
                 size_t{2});
    }

    void diagnosesInvalidGarmentGeometry() {
        const auto transformBand = [](float factor, float translation) {
            Mesh band = createBand(true);
            for (Vector3f& position : band.positions) {
                position = factor * position + translation * Vector3f::UnitX();
            }
            return band;
        };
        QVERIFY(LegFixture({transformBand(100, 0)}).hasCode("garment.other-units"));
        QVERIFY(LegFixture({transformBand(0.01F, 0)}).hasCode("garment.other-units"));
        QVERIFY(LegFixture({transformBand(0.6F, 0)}).hasCode("garment.inside-body"));
        const LegFixture distant({transformBand(1, 5)});
        QVERIFY(distant.hasCode("garment.far-from-body"));
        QCOMPARE_LT(computeMaxDistance(distant.fitShape({}).positions, distant.binding.surface.positions), 1e-4F);
        QVERIFY(LegFixture({transformBand(0, 0.1F)}).hasCode("garment.degenerate-triangles"));
        Diagnostics diagnostics;
        const auto prepareMesh = [&](const Mesh& mesh) { return prepareBody({.meshes = {mesh}}, {}, {}, diagnostics); };
        RT_COMPARE_TEXT(getErrorCode(prepareMesh(transformBand(0, 0))), "garment.body-without-surface");
        RT_COMPARE_TEXT(getErrorCode(prepareMesh(transformBand(1e9F, 0))), "garment.too-large");
    }

    void warnsOfMismatchedFacing() {
        Model leg = createTubeLeg();
        std::ranges::for_each(leg.meshes[0].positions, [](Vector3f& position) { position.x() += 0.04F; });
        const auto bindSock = [&](float centerX) {
            return LegFixture({createTube({.name = "sock", .radius = 0.105F, .centerX = centerX})}, leg);
        };
        QVERIFY(bindSock(-0.04F).hasCode("garment.other-facing"));
        QVERIFY(!bindSock(0.04F).hasCode("garment.other-facing"));
    }

    void excludesRigidAttachmentsFromBodySkin() {
        Mesh sword = createTube({"sword", 0.02F, 0.8F, 1.3F, 4, 6, 1, 0.13F});
        const size_t count = sword.positions.size();
        sword.skin = {{{0}}, 1, std::vector<std::uint16_t>(count), std::vector<float>(count, 1), true};
        Model leg = createTubeLeg();
        leg.meshes.push_back(sword);
        const LegFixture legWithProp({createBand(true)}, leg);
        QVERIFY(legWithProp.hasCode("garment.props-left-out"));
        QCOMPARE(legWithProp.binding.body->model.meshes.size(), size_t{1});
        leg.meshes = {sword};
        QVERIFY(!LegFixture({createBand(true)}, leg).binding.body->hasSkin());
    }

    void smoothsWeightsByInpainting() {
        const LegFixture skirt({createTube({"skirt", 0.31F, 0.5F, 1.5F, 10, 50})}, createTwoLegs());
        const auto computeMaxStep = [&](const std::vector<VertexWeights>& weights) {
            const auto getLeftWeight = [&](size_t vertex) {
                return weights[vertex][0].bone == 0 ? weights[vertex][0].weight : 1 - weights[vertex][0].weight;
            };
            float step = 0;
            for (const auto& [a, b, c] : skirt.binding.surface.triangles) {
                step = std::max(step, std::abs(getLeftWeight(a) - getLeftWeight(b)));
            }
            return step;
        };
        Diagnostics diagnostics;
        std::vector<double> progress;
        const JobControl progressJob{{}, [&](double fraction, std::string_view) { progress.push_back(fraction); }};
        QCOMPARE(computeMaxStep(skirt.binding.nearestWeights), 1.0F);
        QCOMPARE_LT(computeMaxStep(unwrap(inpaintWeights(skirt.binding, {}, diagnostics, progressJob))), 0.15F);
        QCOMPARE_GT(progress.size(), size_t{3});
        QVERIFY(std::ranges::is_sorted(progress));

        std::stop_source stop;
        const JobControl cancelledJob{stop.get_token(), [&](double fraction, std::string_view) {
                                          if (fraction > 0.15) {
                                              stop.request_stop();
                                          }
                                      }};
        RT_COMPARE_TEXT(getErrorCode(inpaintWeights(skirt.binding, {}, diagnostics, cancelledJob)), "job.cancelled");
    }

    void resolvesPenetration() {
        LegFixture leg({createBand(true)});
        const FitOptions wide{{{"wide", 0.6F}}};
        const auto getMetrics = [&] {
            return unwrap(measureFit(leg.binding, leg.rigidity, *leg.binding.body, wide)).groups.at(0);
        };
        QVERIFY(getMetrics().isPenetrating());
        const SkinProbe skin(leg.binding, applyShapes(*leg.binding.body, wide.shape));
        const auto adjusted = resolvePenetration(leg.binding, leg.rigidity, 0, leg.fitShape(wide.shape), skin);
        leg.rigidity.groups[0].adjustment = adjusted.adjustment;
        QCOMPARE(getMetrics().depth, 0.0F);
        QCOMPARE_LT(getMetrics().distortion, 1e-5F);
        // The morphed leg has a maximum radius of 0.16 m.
        RT_COMPARE_NEAR(0.11 * leg.fitShape(wide.shape).transforms[0].scale * adjusted.adjustment.scale, 0.163, 0.004);
    }

    void refitsJointsAndClipsToShape() {
        const LegFixture leg({createBand(true)});
        const Model rig = refitRig(*leg.binding.body, applyShapes(*leg.binding.body, {{"small", 1}}));
        QVERIFY(rig.skeleton.bindPose[1].translation.isApprox(Vector3f(0, 0.5F, 0), 1e-4F));
        QVERIFY(rig.clips.at(0).bones.at(0).translation.values.at(0).isApprox(Vector3f(0, 0.5F, 0), 1e-4F));
    }

    void keepsJointUnderAsymmetricMorph() {
        const LegFixture leg({createBand(true)});
        const MergedSurface& skin = leg.binding.body->surface;
        std::vector<Vector3f> morphed = skin.positions;
        for (size_t vertex = 0; vertex < morphed.size(); ++vertex) {
            morphed[vertex] += 0.2F * std::max(skin.normals[vertex].z(), 0.0F) * skin.normals[vertex];
        }
        QCOMPARE_LT((refitRig(*leg.binding.body, morphed).skeleton.bindPose[1].translation - Vector3f::UnitY()).norm(),
                    0.015F);
    }

    void rejectsTargetWithDifferentTopology() {
        Diagnostics diagnostics;
        const auto createBody = [&](int rings, int sides) {
            return unwrap(prepareBody(createTubeLeg(rings, sides), {}, {}, diagnostics));
        };
        const BodyMesh body = createBody(20, 24);
        RT_COMPARE_TEXT(getErrorCode(reshapeBody(body, createBody(20, 24), {})), "ok");
        RT_COMPARE_TEXT(getErrorCode(reshapeBody(body, createBody(24, 20), {})), "garment.other-topology");
        RT_COMPARE_TEXT(getErrorCode(reshapeBody(body, createBody(20, 25), {})), "garment.other-topology");
    }
};

RT_TEST_CLASS(GarmentBindingTest);

}  // namespace rigtailor::test

#include "GarmentBindingTest.moc"
