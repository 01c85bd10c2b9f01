#include "core/source/compiler/QcJiggleBones.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/qc/QcArguments.h"

namespace rigtailor::source {
namespace {

Status readJiggleRange(mdl::JiggleRange& range, double scale, qc::QcArguments& arguments) {
    for (double* bound : {&range.min, &range.max}) {
        RT_TRY(const double value, arguments.readNumber("a minimum and a maximum"));
        *bound = value * scale;
    }
    return {};
}

Status readJiggleOption(mdl::JiggleRule& jiggle, qc::QcArguments& arguments) {
    const std::string option = toLowerCase(arguments.take().text);
    const std::map<std::string_view, double*> numbers{{"length", &jiggle.length},
                                                      {"tip_mass", &jiggle.tipMass},
                                                      {"yaw_stiffness", &jiggle.yawStiffness},
                                                      {"yaw_damping", &jiggle.yawDamping},
                                                      {"pitch_stiffness", &jiggle.pitchStiffness},
                                                      {"pitch_damping", &jiggle.pitchDamping},
                                                      {"along_stiffness", &jiggle.alongStiffness},
                                                      {"along_damping", &jiggle.alongDamping},
                                                      {"yaw_friction", &jiggle.tipRanges[0].friction},
                                                      {"yaw_bounce", &jiggle.tipRanges[0].bounce},
                                                      {"pitch_friction", &jiggle.tipRanges[1].friction},
                                                      {"pitch_bounce", &jiggle.tipRanges[1].bounce},
                                                      {"base_mass", &jiggle.baseMass},
                                                      {"stiffness", &jiggle.baseStiffness},
                                                      {"damping", &jiggle.baseDamping},
                                                      {"left_friction", &jiggle.baseRanges[0].friction},
                                                      {"up_friction", &jiggle.baseRanges[1].friction},
                                                      {"forward_friction", &jiggle.baseRanges[2].friction}};
    const std::map<std::string_view, size_t> baseAxes{
        {"left_constraint", 0}, {"up_constraint", 1}, {"forward_constraint", 2}};
    if (const auto number = numbers.find(option); number != numbers.end()) {
        RT_TRY(*number->second, arguments.readNumber(std::format("a number after '{}'", option)));
    } else if (option == "angle_constraint") {
        RT_TRY(const double degrees, arguments.readNumber("degrees after 'angle_constraint'"));
        jiggle.maxAngle = toRadians(degrees);
    } else if (option == "yaw_constraint" || option == "pitch_constraint") {
        const size_t tipAxis = option == "yaw_constraint" ? 0 : 1;
        jiggle.hasAxisConstraint = jiggle.hasTipRange[tipAxis] = true;
        return readJiggleRange(jiggle.tipRanges[tipAxis], toRadians(1.0), arguments);
    } else if (const auto axis = baseAxes.find(option); axis != baseAxes.end()) {
        return readJiggleRange(jiggle.baseRanges[axis->second], 1, arguments);
    }
    jiggle.isFlexible |= option == "is_flexible";
    jiggle.isRigid |= option == "is_rigid";
    jiggle.keepsLength &= option != "allow_length_flex";
    jiggle.hasBaseSpring |= option == "has_base_spring";
    jiggle.hasBaseMotion |= option == "has_base_spring" || option == "is_boing";
    return {};
}

}  // namespace

std::vector<mdl::JiggleRule> readQcJiggleRules(const QcDescription& qc, const studio::StudioSkeleton& bones,
                                               Diagnostics& diagnostics) {
    std::map<BoneIndex, mdl::JiggleRule> jiggleBones;  // The last definition of a bone applies.
    for (const qc::QcCommand& command : qc.script.commands) {
        qc::QcArguments arguments(qc.script, command);
        if (command.name != "$jigglebone" || arguments.isAtEnd()) {
            continue;
        }
        if (const auto bone = studio::findBone(bones, qc.resolveBoneName(arguments.take().text))) {
            mdl::JiggleRule& jiggle = jiggleBones[*bone] = {{*bone}};
            while (!arguments.isAtEnd()) {
                if (const Status status = readJiggleOption(jiggle, arguments); !status) {
                    diagnostics.push_back(status.error());
                    diagnostics.back().severity = Severity::Warning;
                }
            }
        }
    }
    return jiggleBones | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace rigtailor::source
