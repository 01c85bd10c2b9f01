#pragma once

#include <string>
#include <vector>

/// Small, valid files that together cover most features of each reader.
namespace rigtailor::test::seeds {

/// Each seed packs a QC, an include, a mesh and an animation.
std::vector<std::string> createQc();
/// Each seed packs a QC on the stock skeleton and an SMD that serves as both mesh and animation.
std::vector<std::string> createPlayerModel();
std::vector<std::string> createSmd();
std::vector<std::string> createDmx();
/// Each seed packs an MDL, a VVD, a VTX and an ANI file.
std::vector<std::string> createMdl();
/// Returns GLB files, and a glTF with a separate buffer so that either can change length.
std::vector<std::string> createGltf();
/// The seed packs an MHCLO binding and its OBJ.
std::vector<std::string> createMhclo();
std::vector<std::string> createFbx();
/// The seed packs an FBX and its Unity .meta file.
std::vector<std::string> createUnityMeta();
/// Returns PMX and PMD files.
std::vector<std::string> createMmdModel();
/// The seed packs a VMD motion and its PMX model.
std::vector<std::string> createVmd();
/// Returns COLLADA and DirectX files.
std::vector<std::string> createAssimp();
/// Returns WebP, TIFF and PSD files.
std::vector<std::string> createImage();
std::vector<std::string> createBvh();
/// The seed packs an OBJ and its MTL.
std::vector<std::string> createObj();

}  // namespace rigtailor::test::seeds
