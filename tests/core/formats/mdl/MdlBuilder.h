#pragma once

#include "core/formats/mdl/MdlReader.h"
#include "tests/support_source/ByteBuilder.h"

#include <cstring>

namespace rigtailor::test {

/// Builds a compiled model with bones "hip" and "knee" and a body group (a square and a blank). Its animations are
/// "kick", the delta "a_longer", and "long", whose later sections are in the ANI file.
struct MdlBuilder {
    explicit MdlBuilder(int version = 48, bool hasLongVtxRecords = false);

    /// Returns the non-empty files as overlays. The MDL is /sketch/leg.mdl.
    FileSource createFiles() const;

    /// Parses the model, treating empty files as missing.
    Result<mdl::MdlFile> readModel(Diagnostics& diagnostics) const;
    Result<mdl::MdlFile> readModel() const;

    /// Adds "smileR" and "smileL", which offset vertex 1 by 2 along Z with weights 0.75 and 0.25, and "blink", whose
    /// two stages offset vertex 2 by 1 and 2 along X. Returns the offset of the first flex record.
    int addFlexes(bool hasWrinkles);

    /// Stores "kick" per frame. `usesSmallestThree` selects the quaternion encoding.
    void storePerFrameClip(bool usesSmallestThree);

    ByteBuilder mdl;
    ByteBuilder vvd;
    ByteBuilder vtx;
    ByteBuilder ani;
    int kneeRecord = 0;
    int kickRecord = 0;
    int meshRecord = 0;
    int firstVertexRecord = 0;
    int firstVtxIndex = 0;

private:
    void addBones();
    void addBody();
    void addVertices();
    void addStrips(int extraBytes);
    void addAnimations();
    void addMetadata();
};

}  // namespace rigtailor::test
