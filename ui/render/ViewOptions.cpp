#include "ui/render/ViewOptions.h"

namespace rigtailor::render {

ViewColors ViewColors::createDarkColors() {
    return {.skyTop = QColor(0x41, 0x43, 0x48),
            .skyBottom = QColor(0x2a, 0x2b, 0x2f),
            .grid = QColor(255, 255, 255, 46),
            .text = QColor(0xec, 0xed, 0xef),
            .secondaryText = QColor(0xa2, 0xa5, 0xac),
            .labelBackground = QColor(0x18, 0x19, 0x1c, 215),
            .accent = QColor(0x3d, 0x7e, 0xdb),
            .centerBone = QColor(0xdd, 0xe0, 0xe6),
            .leftBone = QColor(0x4f, 0xa3, 0xff),
            .rightBone = QColor(0xff, 0x96, 0x3c),
            .selectedBone = QColor(0x6f, 0xf7, 0xa8),
            .ghost = QColor(0xb4, 0xa7, 0xf5),
            .axes = {QColor(0xf0, 0x52, 0x62), QColor(0x8b, 0xcf, 0x38), QColor(0x45, 0x93, 0xf5)}};
}

ViewColors ViewColors::createLightColors() {
    return {.skyTop = QColor(0xe6, 0xe8, 0xec),
            .skyBottom = QColor(0xbf, 0xc3, 0xca),
            .grid = QColor(0, 0, 0, 56),
            .text = QColor(0x1d, 0x1f, 0x23),
            .secondaryText = QColor(0x4c, 0x50, 0x58),
            .labelBackground = QColor(0xfb, 0xfb, 0xfc, 225),
            .accent = QColor(0x2a, 0x68, 0xc4),
            .centerBone = QColor(0x7b, 0x81, 0x8d),
            .leftBone = QColor(0x1f, 0x7a, 0xe8),
            .rightBone = QColor(0xf0, 0x78, 0x14),
            .selectedBone = QColor(0x0a, 0xb8, 0x5c),
            .ghost = QColor(0x6c, 0x58, 0xcf),
            .axes = {QColor(0xdc, 0x3a, 0x4c), QColor(0x5c, 0xa3, 0x14), QColor(0x2a, 0x76, 0xdb)}};
}

const QColor& ViewColors::getBoneColor(humanoid::Side side) const {
    const QColor& sideColor = side == humanoid::Side::Left ? leftBone : rightBone;
    return side == humanoid::Side::Center ? centerBone : sideColor;
}

}  // namespace rigtailor::render
