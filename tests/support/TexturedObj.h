#pragma once

#include "tests/support/TemporaryDirectory.h"

namespace rigtailor::test {

/// Writes pack/hero/hero.obj, a triangle whose texture is pack/art/skin.tga, and returns the OBJ's path.
inline std::filesystem::path writeObjWithOutsideTexture(const TemporaryDirectory& directory) {
    using namespace std::string_view_literals;
    directory.writeFile("pack/art/skin.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\0\0\xFF"sv);  // One red pixel.
    directory.writeFile("pack/hero/hero.mtl", "newmtl skin\nmap_Kd ../art/skin.tga\n");
    return directory.writeFile("pack/hero/hero.obj",
                               "mtllib hero.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n");
}

}  // namespace rigtailor::test
