#include "core/animation/LimbSolver.h"

#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {

using namespace animation;

class LimbSolverTest : public QObject {
    Q_OBJECT

    const LimbPose m_straightLeg{{0, 2, 0}, {0, 1, 0}, {0, 0, 0}, Vector3f::UnitX()};

private slots:
    /// Uses a coarse grid, so that joints are frequently coincident, or collinear with the goal and the pole.
    void preservesLengthsAndMinimizesResidual() {
        QVERIFY(rc::check([] {
            const auto pickPoint = [] {
                const auto step = rc::gen::resize(100, rc::gen::inRange(-1, 2));
                return Vector3f(*step, *step, *step);
            };
            const LimbPose limb{pickPoint(), pickPoint(), pickPoint()};
            const LimbGoal goal{pickPoint(), pickPoint()};
            const LimbSolution solution = solveLimb(limb, goal);
            const float upper = (limb.middleInModel - limb.rootInModel).norm();
            const float lower = (limb.tipInModel - limb.middleInModel).norm();
            const float distance = (goal.tipInModel - limb.rootInModel).norm();
            RC_ASSERT(std::abs((solution.middleInModel - limb.rootInModel).norm() - upper) < 1e-4F);
            RC_ASSERT(std::abs((solution.tipInModel - solution.middleInModel).norm() - lower) < 1e-4F);
            const float minResidual = std::max({distance - upper - lower, std::abs(upper - lower) - distance, 0.0F});
            RC_ASSERT(std::abs(solution.positionError - minResidual) < 1e-3F);
        }));
    }

    void bendsAStraightLimbAboutItsHinge() {
        const LimbSolution solution = solveLimb(m_straightLeg, {{0, 0.8F, 0}});
        QVERIFY(solution.middleInModel.isApprox(Vector3f(0, 1.4F, 0.8F), 1e-4F));
    }

    void alignsMiddleJointWithPole() {
        const LimbSolution solution = solveLimb(m_straightLeg, {{0, 0.8F, 0}, Vector3f(5, 0, 0)});
        QVERIFY(solution.middleInModel.isApprox(Vector3f(0.8F, 1.4F, 0), 1e-4F));
    }

    void appliesSoftLimitAtFullExtension() {
        const LimbPose bent{{0, 2, 0}, {0, 1.4F, 0.8F}, {0, 0.8F, 0}};
        RT_COMPARE_NEAR(solveLimb(bent, {.tipInModel = {0, 0.3F, 0}, .softLimit = 0.9F}).positionError, 0, 1e-5);
        RT_COMPARE_NEAR(solveLimb(bent, {.tipInModel = {0, 0, 0}, .softLimit = 0.9F}).positionError,
                        0.2 / std::numbers::e, 1e-4);
    }

    void ignoresNonFiniteGoal() {
        QCOMPARE_EQ(solveLimb(m_straightLeg, {Vector3f::Constant(std::nanf(""))}).tipInModel, m_straightLeg.tipInModel);
    }
};

RT_TEST_CLASS(LimbSolverTest);

}  // namespace rigtailor::test

#include "LimbSolverTest.moc"
