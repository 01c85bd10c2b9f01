#pragma once

#include "core/operations/ExportOptions.h"
#include "core/operations/pose/PoseAccess.h"
#include "core/pose/PoseBaking.h"

namespace rigtailor::operations {

struct BakePoseArguments {
    PoseInputArguments input;
    fs::path output;
    std::optional<std::string> clip;
    std::optional<float> duration;
    float framesPerSecond = 30;
    std::optional<std::string> name;
    bool startsConverged = false;
    std::optional<Vector3f> cameraInModel;
    std::optional<Vector3f> aimInModel;
    ExportOptions exportOptions;

    static const Schema& getSchema();
};

struct ExportSocketsArguments {
    PoseInputArguments input;
    fs::path output;  ///< If empty, no file is written.
    ExportOptions exportOptions;

    static const Schema& getSchema();
};

struct ExportedSockets {
    pose::PoseRig rig;
    std::vector<pose::Socket> sockets;
    std::string attachmentLines;  ///< The `$attachment` commands for a QC, as UTF-8.
};

/// Returns the maximum position error of each hand and foot.
std::array<std::pair<humanoid::Role, float>, 4> getMaxResiduals(const pose::BakedPose& baked);

Result<pose::BakedPose> bakePoseLayers(Context& context, const BakePoseArguments& arguments);
Result<ExportedSockets> exportSockets(Context& context, const ExportSocketsArguments& arguments);

}  // namespace rigtailor::operations
