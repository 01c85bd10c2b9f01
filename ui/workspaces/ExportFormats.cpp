#include "ui/workspaces/ExportFormats.h"

#include <QObject>

namespace rigtailor::ui::workspaces {

QList<ExportFormat> listModelFormats() {
    return {{"GLB", "glb"},
            {"glTF", "gltf"},
            {"FBX", "fbx"},
            {"VRM", "vrm"},
            {QObject::tr("BVH (one clip)"), "bvh", true},
            {QObject::tr("GLB, animation only"), "glb", true},
            {QObject::tr("FBX, animation only"), "fbx", true}};
}

}  // namespace rigtailor::ui::workspaces
