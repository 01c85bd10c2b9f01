#include "core/model/Mirroring.h"

#include "core/model/MeshSpace.h"

namespace rigtailor::inline model {
namespace {

void mirrorValue(Vector3f& vector) {
    vector.x() = -vector.x();
}

void mirrorValue(Quaternionf& rotation) {
    rotation.y() = -rotation.y();
    rotation.z() = -rotation.z();
}

void mirrorValue(Transform& transform) {
    mirrorValue(transform.translation);
    mirrorValue(transform.rotation);
}

template <class Value>
void mirrorValues(std::vector<Value>& values) {
    for (Value& value : values) {
        mirrorValue(value);
    }
}

}  // namespace

void mirrorAlongX(Model& model) {
    mirrorValues(model.skeleton.bindPose);
    mirrorValues(model.skeleton.nodePose);
    for (Mesh& mesh : model.meshes) {
        mirrorValues(mesh.positions);
        mirrorValues(mesh.normals);
        reverseWinding(mesh.indices);
        for (Morph& morph : mesh.morphs) {
            mirrorValues(morph.positionDeltas);
            mirrorValues(morph.normalDeltas);
        }
        for (SkinJoint& joint : mesh.skin.joints) {
            joint.boneFromMesh.matrix().row(0) *= -1;
            joint.boneFromMesh.matrix().col(0) *= -1;
        }
    }
    for (Clip& clip : model.clips) {
        for (BoneTracks& tracks : clip.bones) {
            mirrorValues(tracks.translation.values);
            mirrorValues(tracks.rotation.values);
        }
    }
    for (Attachment& attachment : model.attachments) {
        mirrorValue(attachment.boneFromAttachment);
    }
}

}  // namespace rigtailor::inline model
