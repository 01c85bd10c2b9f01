#pragma once

#include "core/humanoid/Role.h"

#include <QColor>

#include <array>

namespace rigtailor::render {

struct ViewColors {
    QColor skyTop;
    QColor skyBottom;
    QColor grid;
    QColor text;
    QColor secondaryText;
    QColor labelBackground;
    QColor accent;
    QColor centerBone;
    QColor leftBone;
    QColor rightBone;
    QColor selectedBone;
    QColor ghost;
    std::array<QColor, 3> axes;

    static ViewColors createDarkColors();
    static ViewColors createLightColors();
    const QColor& getBoneColor(humanoid::Side side) const;
};

enum class RulerUnit { Meters, SourceUnits };

enum class Multisampling {
    Automatic,  ///< On, unless the OpenGL driver is a software rasterizer.
    On,
    Off,
};

struct ViewOptions {
    bool showsMesh = true;
    bool showsTextures = true;
    bool showsBones = true;
    bool showsBoneAxes = false;
    bool showsNames = false;  ///< Labels all bones without overlap. The hovered bone is always labeled.
    bool showsWireframe = false;
    bool showsWeights = false;  ///< Colors the instance by the selected bone's weights.
    bool showsFloor = true;
    bool showsRuler = true;
    bool showsHint = true;  ///< Shows the navigation hint.
    RulerUnit rulerUnit = RulerUnit::Meters;
    Multisampling multisampling = Multisampling::Automatic;
    ViewColors colors = ViewColors::createDarkColors();
};

}  // namespace rigtailor::render
