#include "ui/workspaces/map/ChartLayout.h"

#include <QPainterPathStroker>

namespace rigtailor::ui::workspaces {
namespace {

using namespace humanoid;

/// Contains only center and left roles; right roles are mirrored.
using ChartPositions = std::map<Role, QPointF>;

const ChartPositions& getLeftPositions(ChartPage page) {
    using enum Role;
    static const ChartPositions body{
        {Head, {0, 7.5}},         {Neck, {0, 17}},      {UpperChest, {0, 25.5}},   {Chest, {0, 34}},
        {Spine, {0, 42.5}},       {Hips, {0, 51}},      {LeftShoulder, {8.5, 22}}, {LeftUpperArm, {17.5, 24}},
        {LeftLowerArm, {31, 34}}, {LeftHand, {44, 44}}, {LeftUpperLeg, {7.5, 57}}, {LeftLowerLeg, {9.5, 74.5}},
        {LeftFoot, {10.5, 91}},   {LeftToes, {19, 95}}};
    static const ChartPositions head{{Head, {0, 22}}, {LeftEye, {13, 41}}, {Jaw, {0, 66}}, {Neck, {0, 87}}};
    static const ChartPositions hand{
        {LeftHand, {4, 88}},          {LeftThumbMetacarpal, {-12, 74}}, {LeftThumbProximal, {-25, 63}},
        {LeftThumbDistal, {-34, 51}}, {LeftIndexProximal, {-12, 46}},   {LeftIndexIntermediate, {-15, 30}},
        {LeftIndexDistal, {-17, 18}}, {LeftMiddleProximal, {0, 44}},    {LeftMiddleIntermediate, {0, 27}},
        {LeftMiddleDistal, {0, 14}},  {LeftRingProximal, {11.5, 46}},   {LeftRingIntermediate, {14, 30}},
        {LeftRingDistal, {16, 18}},   {LeftLittleProximal, {22, 52}},   {LeftLittleIntermediate, {27, 40}},
        {LeftLittleDistal, {31, 30}}};
    return page == ChartPage::Body ? body : page == ChartPage::Head ? head : hand;
}

QPainterPath strokePolyline(const QPolygonF& points, qreal width) {
    QPainterPath line;
    line.addPolygon(points);
    return QPainterPathStroker(QPen(Qt::black, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin)).createStroke(line);
}

QPainterPath createRoundedPolygon(const QPolygonF& corners, qreal rounding) {
    QPainterPath shape;
    shape.addPolygon(corners);
    shape.closeSubpath();
    // Scale up first, because Qt flattens curves coarsely when it unites small paths.
    const QTransform upscale = QTransform::fromScale(20, 20);
    return upscale.inverted().map(
        upscale.map(shape).united(upscale.map(strokePolyline(shape.toFillPolygon(), 2 * rounding))));
}

QPainterPath createEllipse(const QPointF& center, qreal halfWidth, qreal halfHeight) {
    QPainterPath ellipse;
    ellipse.addEllipse(center, halfWidth, halfHeight);
    return ellipse;
}

std::vector<QPainterPath> createLeftBodyShapes() {
    using enum Role;
    const auto getJoint = [](Role role) { return *findChartPosition(role, ChartPage::Body); };
    return {createEllipse({0, 8}, 6.2, 7.2),
            strokePolyline({{0, 12}, {0, 22}}, 6),
            createRoundedPolygon({{0, 22}, {12, 23}, {6.5, 43}, {8.5, 55}, {0, 56}}, 3),
            strokePolyline({{6, 22.5}, getJoint(LeftUpperArm), getJoint(LeftLowerArm)}, 7.5),
            strokePolyline({getJoint(LeftLowerArm), getJoint(LeftHand)}, 6),
            strokePolyline({getJoint(LeftHand) + QPointF(1.5, 1.2), getJoint(LeftHand) + QPointF(5, 4)}, 7),
            strokePolyline({getJoint(LeftUpperLeg) - QPointF(0.5, 0), getJoint(LeftLowerLeg)}, 10),
            strokePolyline({getJoint(LeftLowerLeg), getJoint(LeftFoot)}, 7.5),
            strokePolyline({getJoint(LeftFoot) + QPointF(0, 3), getJoint(LeftToes) + QPointF(2, 0.5)}, 6.5)};
}

std::vector<QPainterPath> createLeftHeadShapes() {
    return {createEllipse({0, 36}, 28, 31), createEllipse({0, 52}, 22, 26), createEllipse({28, 44}, 4, 8),
            strokePolyline({{0, 70}, {0, 86}}, 25), strokePolyline({{0, 96}, {32, 100}}, 16)};
}

std::vector<QPainterPath> createLeftHandShapes() {
    std::vector<QPainterPath> parts{
        createRoundedPolygon({{-12, 47}, {0, 45}, {22, 52}, {15, 82}, {-7, 82}, {-14, 70}}, 5),
        strokePolyline({{4, 82}, {4, 104}}, 27)};
    for (const Finger finger : allFingers) {
        QPolygonF joints;
        for (int joint = 0; joint < jointsPerFinger; ++joint) {
            joints << *findChartPosition(getFingerRole(Side::Left, finger, joint), ChartPage::LeftHand);
        }
        joints << joints[2] + 0.5 * (joints[2] - joints[1]);
        parts.push_back(strokePolyline(joints, finger == Finger::Thumb ? 12 : 10));
    }
    return parts;
}

}  // namespace

std::optional<QPointF> findChartPosition(Role role, ChartPage page) {
    const bool isRight = getSide(role) == Side::Right;
    const ChartPositions& positions = getLeftPositions(page);
    const auto found = positions.find(toSide(role, Side::Left));
    if (found == positions.end() || page == (isRight ? ChartPage::LeftHand : ChartPage::RightHand)) {
        return std::nullopt;
    }
    return QPointF(isRight ? -found->second.x() : found->second.x(), found->second.y());
}

ChartPage findChartPage(Role role) {
    return *std::ranges::find_if(allChartPages, [=](auto page) { return findChartPosition(role, page).has_value(); });
}

std::vector<QPainterPath> createSilhouette(ChartPage page) {
    constexpr std::array factories{&createLeftBodyShapes, &createLeftHeadShapes, &createLeftHandShapes,
                                   &createLeftHandShapes};
    std::vector<QPainterPath> parts;
    for (const QPainterPath& left : factories[static_cast<size_t>(page)]()) {
        if (page != ChartPage::RightHand) {
            parts.push_back(left);
        }
        if (page != ChartPage::LeftHand) {
            parts.push_back(QTransform::fromScale(-1, 1).map(left));
        }
    }
    return parts;
}

}  // namespace rigtailor::ui::workspaces
