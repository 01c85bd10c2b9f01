#include "core/spline/RigNodes.h"

namespace rigtailor::spline {

std::vector<RigNode> buildRigNodes(const SplineRig& rig, const SplineSolution& solution) {
    std::vector<RigNode> nodes;
    const auto addNode = [&](std::string name, int parent, const SplineFrame& frame) {
        nodes.push_back({std::move(name), parent, frame});
        return static_cast<int>(nodes.size()) - 1;
    };
    for (size_t joint = 0; joint < solution.joints.size(); ++joint) {
        addNode(rig.getJointName(joint), static_cast<int>(joint) - 1, solution.joints[joint]);
    }
    const std::vector<std::string> extraNames = rig.options.getNodesAboveControl();
    ControlLists<int> nodeByControl;
    for (const ControlKind kind : controlKinds) {
        const bool isChained = kind == ControlKind::Fk || rig.options.tweakers == Tweakers::Chained;
        for (size_t index = 0; index < solution.controls[kind].size(); ++index) {
            const PosedControl& control = solution.controls[kind][index];
            const std::string name = rig.getControlName(kind, index);
            int parent = -1;
            if (kind == ControlKind::Ik) {
                parent = nodeByControl.fk[rig.ik[index].parentControlIndex];
            } else if (isChained && index > 0) {
                parent = nodeByControl[kind].back();
            }
            parent = addNode(name + "_root", parent, control.root);
            for (const std::string& extra : extraNames) {
                parent = addNode(std::string(name).append("_").append(extra), parent, control.root);
            }
            nodeByControl[kind].push_back(addNode(name, parent, control.frame));
        }
    }
    return nodes;
}

}  // namespace rigtailor::spline
