#include "core/formats/studio/VtaWriter.h"

#include "core/base/Numbers.h"

#include <format>

namespace rigtailor::studio {
namespace {

void appendVtaRow(std::string& text, size_t vertex, const Vector3f& position, const Vector3f& normal) {
    text += std::to_string(vertex);
    for (const float number : {position.x(), position.y(), position.z(), normal.x(), normal.y(), normal.z()}) {
        text += ' ';
        text += formatFixed(number);
    }
    text += '\n';
}

}  // namespace

std::string writeVta(const StudioSkeleton& bones, const StudioMesh& mesh) {
    std::string text = "version 1\nnodes\n";
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        text += std::format("{} \"{}\" {}\n", bone, bones[bone].name, bones[bone].parent);
    }
    text += "end\nskeleton\n";
    for (size_t frame = 0; frame <= mesh.flexes.size(); ++frame) {
        text += std::format("time {}\n", frame);
    }
    text += "end\nvertexanimation\ntime 0\n";
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        appendVtaRow(text, vertex, mesh.positions[vertex], mesh.normals[vertex]);
    }
    for (size_t frame = 1; const StudioFlex& flex : mesh.flexes) {
        text += std::format("time {}\n", frame++);
        for (const auto& [vertex, position, normal] : flex.deltas) {
            appendVtaRow(text, vertex, mesh.positions[vertex] + position, (mesh.normals[vertex] + normal).normalized());
        }
    }
    return text + "end\n";
}

}  // namespace rigtailor::studio
