#pragma once

#include <string>

namespace rigtailor::test {

/// A skeleton 170 cm tall. Over 0.5 s the hips translate 10 cm along X and rotate 90 degrees about Z and X.
inline const std::string sampleBvh = R"(HIERARCHY
ROOT Hips
{
  OFFSET 0 5 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Upper Spine
  {
    OFFSET 0 30 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 50 0
    }
  }
  JOINT Foot {
    OFFSET 0 -90 0
    CHANNELS 0
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 90 0 0 0 0 0 0 0
10 90 0 90 90 0 0 0 0)";

/// Two objects: a square with two materials, and a triangle.
inline const std::string sampleObj = R"(# Two objects
mtllib my things.mtl
o left pad
v 0 0 0
v 1 0 0
v 1 1 0
v 0 1 0
v .5 2 0
vt 0.25 0.25
vn 0 0 1
usemtl red cloth
f 1/1/1 2/1/1 3/1/1
g hat
f -1 -2 \
  -3
o left pad
usemtl skin
f 1/1/1 3/1/1 4/1/1
)";

/// FBX 6.1 in meters: a textured square on the joint "Tip", with a blend shape. Over one second the joint moves 1 m
/// along X with an eased curve, and the shape weight goes from 0.25 to 1.
inline const std::string sampleFbx6 = R"(; FBX 6.1.0 project file
FBXHeaderExtension: {
FBXVersion: 6100
}
Objects: {
Model: "Model::Tip", "Limb" {
Properties60: {
Property: "Lcl Translation", "Lcl Translation", "A+",0,1,0
Property: "side", "KString", "U", "left"
}
}
Model: "Model::Producer Top", "Camera" {
}
Model: "Model::Body", "Mesh" {
Properties60: {
Property: "Bulge", "Number", "A+N",25
}
Vertices: 0,0,0,1,0,0,1,1,0
,0,1,0
PolygonVertexIndex: 0,1,2,-4
LayerElementTexture: 0 {
TextureId: 0
}
Shape: "Bulge" {
Indexes: 2
Vertices: 0,0,2
}
}
Material: "Material::Skin", "" {
}
Texture: "Texture::Skin", "" {
RelativeFilename: "skin.png"
}
Deformer: "Deformer::Skin", "Skin" {
}
Deformer: "SubDeformer::Tip", "Cluster" {
Indexes: 0,1,2,3
Weights: 1,1,1,1
Transform: 1,0,0,0,0,1,0,0,0,0,1,0,0,-1,0,1
TransformLink: 1,0,0,0,0,1,0,0,0,0,1,0,0,1,0,1
}
GlobalSettings: {
Properties60: {
Property: "UnitScaleFactor", "double", "",100
}
}
}
Connections: {
Connect: "OO", "Model::Tip", "Model::Scene"
Connect: "OO", "Material::Skin", "Model::Body"
Connect: "OO", "Texture::Skin", "Model::Body"
Connect: "OO", "Deformer::Skin", "Model::Body"
Connect: "OO", "SubDeformer::Tip", "Deformer::Skin"
Connect: "OO", "Model::Tip", "SubDeformer::Tip"
}
Takes: {
Take: "Move" {
LocalTime: 0,46186158000
Model: "Model::Tip" {
Channel: "Transform" {
Channel: "T" {
Channel: "X" {
Key: 0,0,U,s,0,0,n,46186158000,1,C,s
}
Channel: "Z" {
Default: 3
}
}
}
}
Model: "Model::Body" {
Channel: "Bulge" {
Key: 0,25,L,46186158000,100,L
}
}
}
}
)";

}  // namespace rigtailor::test
