<?xml version="1.0" encoding="UTF-8"?>
<!-- Other formats share .smd, .mdl, .dmx, .pmd, .vmd, .x and .b3d, so those go by their content too. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-rigtailor-project">
    <comment>RigTailor project</comment>
    <sub-class-of type="application/json"/>
    <icon name="rigtailor"/>
    <glob pattern="*.rigtailor"/>
  </mime-type>
  <mime-type type="text/x-valve-qc">
    <comment>Source engine model script</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.qc"/>
  </mime-type>
  <mime-type type="model/x-valve-smd">
    <comment>Source engine mesh or animation</comment>
    <magic><match type="string" offset="0:256" value="version 1"/></magic>
    <glob pattern="*.smd"/>
  </mime-type>
  <mime-type type="model/x-valve-dmx">
    <comment>Source engine mesh or animation</comment>
    <magic><match type="string" offset="0" value="&lt;!-- dmx"/></magic>
    <glob pattern="*.dmx"/>
  </mime-type>
  <mime-type type="model/x-valve-mdl">
    <comment>Source engine compiled model</comment>
    <magic><match type="string" offset="0" value="IDST"/></magic>
    <glob pattern="*.mdl"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <glob pattern="*.fbx"/>
  </mime-type>
  <mime-type type="model/x-bvh">
    <comment>BVH motion capture</comment>
    <glob pattern="*.bvh"/>
  </mime-type>
  <mime-type type="model/x-vrm">
    <comment>VRM avatar or animation</comment>
    <sub-class-of type="model/gltf-binary"/>
    <glob pattern="*.vrm"/>
    <glob pattern="*.vrma"/>
  </mime-type>
  <mime-type type="model/x-mmd-pmx">
    <comment>MikuMikuDance PMX model</comment>
    <magic><match type="string" offset="0" value="PMX "/></magic>
    <glob pattern="*.pmx"/>
  </mime-type>
  <mime-type type="model/x-mmd-pmd">
    <comment>MikuMikuDance PMD model</comment>
    <magic><match type="string" offset="0" value="Pmd"/></magic>
    <glob pattern="*.pmd"/>
  </mime-type>
  <mime-type type="model/x-mmd-vmd">
    <comment>MikuMikuDance motion</comment>
    <magic><match type="string" offset="0" value="Vocaloid Motion Data"/></magic>
    <glob pattern="*.vmd"/>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>COLLADA model</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.dae"/>
  </mime-type>
  <mime-type type="model/x-directx">
    <comment>DirectX model</comment>
    <magic><match type="string" offset="0" value="xof "/></magic>
    <glob pattern="*.x"/>
  </mime-type>
  <mime-type type="model/x-md5">
    <comment>MD5 mesh or animation</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.md5mesh"/>
    <glob pattern="*.md5anim"/>
  </mime-type>
  <mime-type type="model/x-blitz3d">
    <comment>Blitz3D model</comment>
    <magic><match type="string" offset="0" value="BB3D"/></magic>
    <glob pattern="*.b3d"/>
  </mime-type>
</mime-info>
