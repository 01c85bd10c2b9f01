#include "tests/support/HumanoidFamilies.h"

#include <ranges>

namespace rigtailor::test {
namespace {

const char* const mixamoChains = R"(
> mixamorig:Hips@hips > mixamorig:Spine@spine > mixamorig:Spine1@chest > mixamorig:Spine2@upperChest
mixamorig:Spine2 > mixamorig:Neck@neck > mixamorig:Head@head > mixamorig:HeadTop_End~headTop
mixamorig:Spine2 > mixamorig:%Shoulder@shoulder > mixamorig:%Arm@upperArm > mixamorig:%ForeArm@lowerArm
mixamorig:%ForeArm > mixamorig:%Hand@hand > mixamorig:%HandThumb1@thumbMetacarpal > mixamorig:%HandThumb2@thumbProximal
mixamorig:%HandThumb2 > mixamorig:%HandThumb3@thumbDistal > mixamorig:%HandThumb4~thumbTip
mixamorig:%Hand > mixamorig:%Hand$1@fingerProximal > mixamorig:%Hand$2@fingerIntermediate
mixamorig:%Hand$2 > mixamorig:%Hand$3@fingerDistal > mixamorig:%Hand$4~fingerTip
mixamorig:Hips > mixamorig:%UpLeg@upperLeg > mixamorig:%Leg@lowerLeg > mixamorig:%Foot@foot
mixamorig:%Foot > mixamorig:%ToeBase@toes > mixamorig:%Toe_End~toeTip)";

const char* const unrealChains = R"(
> root~origin > pelvis@hips > spine_01@spine~hips/spine > spine_02~spine > spine_03@chest > spine_04~upperChest
spine_04 > spine_05@upperChest~0,1.38,-0.02 > neck_01@neck > neck_02~neck/head > head@head
spine_05 > clavicle_%@shoulder > upperarm_%@upperArm > lowerarm_%@lowerArm > hand_%@hand
upperarm_% > upperarm_twist_01_%~upperArm/lowerArm > upperarm_twistCor_01_%~upperArm/lowerArm
lowerarm_% > lowerarm_twist_01_%~lowerArm/hand
lowerarm_% > lowerarm_correctiveRoot_%~lowerArm > lowerarm_in_%~0.46,1.44,0
hand_% > thumb_01_%@thumbMetacarpal > thumb_02_%@thumbProximal > thumb_03_%@thumbDistal
hand_% > $_metacarpal_%~fingerMetacarpal > $_01_%@fingerProximal > $_02_%@fingerIntermediate > $_03_%@fingerDistal
pelvis > thigh_%@upperLeg > calf_%@lowerLeg > foot_%@foot > ball_%@toes
thigh_% > thigh_twist_01_%~upperLeg/lowerLeg
calf_% > calf_twist_01_%~lowerLeg/foot
root > ik_foot_root~origin
ik_foot_root > ik_foot_%~foot
root > ik_hand_root~origin > ik_hand_gun~-0.72,1.42,-0.02
ik_hand_gun > ik_hand_%~hand)";

const char* const valveChains = R"(
> ValveBiped.Bip01_Pelvis@hips > ValveBiped.Bip01_Spine@spine > ValveBiped.Bip01_Spine1~spine/chest
ValveBiped.Bip01_Spine1 > ValveBiped.Bip01_Spine2@chest > ValveBiped.Bip01_Spine4@upperChest
ValveBiped.Bip01_Spine4 > ValveBiped.Bip01_Neck1@neck > ValveBiped.Bip01_Head1@head > ValveBiped.forward~0,1.63,0.08
ValveBiped.Bip01_Spine4 > ValveBiped.Bip01_%_Clavicle@shoulder > ValveBiped.Bip01_%_UpperArm@upperArm
ValveBiped.Bip01_%_UpperArm > ValveBiped.Bip01_%_Shoulder~upperArm
ValveBiped.Bip01_%_UpperArm > ValveBiped.Bip01_%_Bicep~upperArm/lowerArm
ValveBiped.Bip01_%_UpperArm > ValveBiped.Bip01_%_Elbow~lowerArm
ValveBiped.Bip01_%_UpperArm > ValveBiped.Bip01_%_Forearm@lowerArm > ValveBiped.Bip01_%_Wrist~hand
ValveBiped.Bip01_%_Forearm > ValveBiped.Bip01_%_Ulna~lowerArm/hand
ValveBiped.Bip01_%_Forearm > ValveBiped.Bip01_%_Hand@hand > ValveBiped.Anim_Attachment_%H~0.79,1.38,-0.02
ValveBiped.Bip01_%_Hand > ValveBiped.Bip01_%_Finger0@thumbMetacarpal
ValveBiped.Bip01_%_Finger0 > ValveBiped.Bip01_%_Finger01@thumbProximal > ValveBiped.Bip01_%_Finger02@thumbDistal
ValveBiped.Bip01_%_Hand > ValveBiped.Bip01_%_Finger$@fingerProximal
ValveBiped.Bip01_%_Finger$ > ValveBiped.Bip01_%_Finger$1@fingerIntermediate > ValveBiped.Bip01_%_Finger$2@fingerDistal
ValveBiped.Bip01_Pelvis > ValveBiped.Bip01_%_Thigh@upperLeg > ValveBiped.Bip01_%_Calf@lowerLeg
ValveBiped.Bip01_%_Calf > ValveBiped.Bip01_%_Foot@foot > ValveBiped.Bip01_%_Toe0@toes)";

const char* const bipedChains = R"(
> Bip01~0,0.92,0 > Bip01 Footsteps~origin
Bip01 > Bip01 Pelvis@hips~0,0.92,0 > Bip01 Spine@spine~0,1.02,0 > Bip01 Spine1@chest > Bip01 Neck@neck
Bip01 Neck > Bip01 Head@head > Bip01 HeadNub~headTop
Bip01 Neck > Bip01 % Clavicle@shoulder > Bip01 % UpperArm@upperArm > Bip01 % ForeTwist~lowerArm
Bip01 % ForeTwist > Bip01 % ForeTwist1~lowerArm/hand
Bip01 % UpperArm > Bip01 % Forearm@lowerArm > Bip01 % Hand@hand
Bip01 % Hand > Bip01 % Finger0@thumbMetacarpal > Bip01 % Finger01@thumbProximal > Bip01 % Finger02@thumbDistal
Bip01 % Hand > Bip01 % Finger$@fingerProximal > Bip01 % Finger$1@fingerIntermediate > Bip01 % Finger$2@fingerDistal
Bip01 % Finger$2 > Bip01 % Finger$Nub~fingerTip
Bip01 Spine > Bip01 % Thigh@upperLeg > Bip01 % Calf@lowerLeg > Bip01 % Foot@foot > Bip01 % Toe0@toes
Bip01 % Toe0 > Bip01 % Toe0Nub~toeTip)";

const char* const syntyChains = R"(
> Root~origin > Hips@hips > Spine_01@spine > Spine_02@chest > Spine_03@upperChest > Neck@neck > Head@head
Head > Eyes~0,1.65,0.08
Head > Eyebrows~0,1.68,0.09
Spine_03 > Clavicle_%@shoulder > Shoulder_%@upperArm > Elbow_%@lowerArm > Hand_%@hand
Hand_% > Thumb_01_%@thumbMetacarpal > Thumb_02_%@thumbProximal > Thumb_03_%@thumbDistal
Hand_% > IndexFinger_01_%@indexProximal > IndexFinger_02_%@indexIntermediate > IndexFinger_03_%@indexDistal
IndexFinger_03_% > IndexFinger_04_%~indexTip
Hand_% > Finger_01_%@middleProximal > Finger_02_%@middleIntermediate > Finger_03_%@middleDistal > Finger_04_%~middleTip
Hips > UpperLeg_%@upperLeg > LowerLeg_%@lowerLeg > Ankle_%@foot > Ball_%@toes > Toes_%~toeTip)";

const char* const vroidChains = R"(
> Root~origin > J_Bip_C_Hips@hips > J_Bip_C_Spine@spine > J_Bip_C_Chest@chest > J_Bip_C_UpperChest@upperChest
J_Bip_C_UpperChest > J_Bip_C_Neck@neck > J_Bip_C_Head@head > J_Sec_Hair1_01~0,1.72,-0.06 > J_Sec_Hair2_01~0,1.6,-0.12
J_Bip_C_Head > J_Adj_%_FaceEye@eye
J_Bip_C_UpperChest > J_Sec_%_Bust1~0.06,1.3,0.06 > J_Sec_%_Bust2~0.07,1.3,0.1
J_Bip_C_UpperChest > J_Bip_%_Shoulder@shoulder > J_Bip_%_UpperArm@upperArm > J_Bip_%_LowerArm@lowerArm
J_Bip_%_LowerArm > J_Bip_%_Hand@hand
J_Bip_%_Hand > J_Bip_%_Thumb1@thumbMetacarpal > J_Bip_%_Thumb2@thumbProximal > J_Bip_%_Thumb3@thumbDistal
J_Bip_%_Hand > J_Bip_%_$1@fingerProximal > J_Bip_%_$2@fingerIntermediate > J_Bip_%_$3@fingerDistal
J_Bip_C_Hips > J_Bip_%_UpperLeg@upperLeg > J_Bip_%_LowerLeg@lowerLeg > J_Bip_%_Foot@foot > J_Bip_%_ToeBase@toes
J_Bip_%_UpperLeg > J_Sec_%_SkirtSide1~0.16,0.9,0 > J_Sec_%_SkirtSide2~0.2,0.75,0 > J_Sec_%_SkirtSide3~0.24,0.6,0)";

const char* const blenderChains = R"(
> hips@hips > spine@spine > head@head
spine > upper_arm.%@upperArm > forearm.%@lowerArm > hand.%@hand
hips > thigh.%@upperLeg > shin.%@lowerLeg > foot.%@foot)";

const char* const rigifyChains = R"(
> root~origin > DEF-spine@hips > DEF-spine.001@spine > DEF-spine.002@chest > DEF-spine.003@upperChest
DEF-spine.003 > DEF-spine.004@neck > DEF-spine.005~neck/head > DEF-spine.006@head
root > torso~spine > hips~chest
torso > chest~chest > neck~neck > head~head
chest > shoulder.%~shoulder > upper_arm_fk.%~upperArm > forearm_fk.%~lowerArm > hand_fk.%~hand
root > MCH-foot_ik.parent.%~foot > foot_ik.%~foot
root > DEF-shoulder.%@shoulder
root > DEF-upper_arm.%@upperArm > DEF-upper_arm.%.001~upperArm/lowerArm > DEF-forearm.%@lowerArm
DEF-forearm.% > DEF-forearm.%.001~lowerArm/hand > DEF-hand.%@hand
DEF-hand.% > DEF-thumb.01.%@thumbMetacarpal > DEF-thumb.02.%@thumbProximal > DEF-thumb.03.%@thumbDistal
DEF-hand.% > DEF-f_$.01.%@fingerProximal > DEF-f_$.02.%@fingerIntermediate > DEF-f_$.03.%@fingerDistal
root > DEF-thigh.%@upperLeg > DEF-thigh.%.001~upperLeg/lowerLeg > DEF-shin.%@lowerLeg > DEF-shin.%.001~lowerLeg/foot
DEF-shin.%.001 > DEF-foot.%@foot > DEF-toe.%@toes)";

const char* const creatorChains = R"(
> CC_Base_BoneRoot~origin > CC_Base_Hip@hips > CC_Base_Pelvis~hips
CC_Base_Hip > CC_Base_Waist@spine > CC_Base_Spine01@chest > CC_Base_Spine02@upperChest
CC_Base_Spine02 > CC_Base_NeckTwist01@neck > CC_Base_NeckTwist02~neck/head > CC_Base_Head@head
CC_Base_Head > CC_Base_FacialBone~head > CC_Base_JawRoot@jaw > CC_Base_Tongue01~0,1.58,0.05
CC_Base_FacialBone > CC_Base_UpperJaw~0,1.6,0.06
CC_Base_FacialBone > CC_Base_%_Eye@eye
CC_Base_Spine02 > CC_Base_%_RibsTwist~0.08,1.3,0.08 > CC_Base_%_Breast~0.1,1.3,0.13
CC_Base_Spine02 > CC_Base_%_Clavicle@shoulder > CC_Base_%_Upperarm@upperArm
CC_Base_%_Upperarm > CC_Base_%_UpperarmTwist01~upperArm > CC_Base_%_UpperarmTwist02~upperArm/lowerArm
CC_Base_%_Upperarm > CC_Base_%_Forearm@lowerArm > CC_Base_%_ElbowShareBone~lowerArm
CC_Base_%_Forearm > CC_Base_%_ForearmTwist01~lowerArm > CC_Base_%_ForearmTwist02~lowerArm/hand
CC_Base_%_Forearm > CC_Base_%_Hand@hand > CC_Base_%_Thumb1@thumbMetacarpal
CC_Base_%_Thumb1 > CC_Base_%_Thumb2@thumbProximal > CC_Base_%_Thumb3@thumbDistal
CC_Base_%_Hand > CC_Base_%_$1@fingerProximal > CC_Base_%_$2@fingerIntermediate > CC_Base_%_$3@fingerDistal
CC_Base_Pelvis > CC_Base_%_Thigh@upperLeg > CC_Base_%_ThighTwist01~upperLeg
CC_Base_%_ThighTwist01 > CC_Base_%_ThighTwist02~upperLeg/lowerLeg
CC_Base_%_Thigh > CC_Base_%_Calf@lowerLeg > CC_Base_%_KneeShareBone~lowerLeg
CC_Base_%_Calf > CC_Base_%_CalfTwist01~lowerLeg > CC_Base_%_CalfTwist02~lowerLeg/foot
CC_Base_%_Calf > CC_Base_%_Foot@foot > CC_Base_%_ToeBaseShareBone~toes
CC_Base_%_Foot > CC_Base_%_ToeBase@toes
CC_Base_%_ToeBase > CC_Base_%_$Toe1~toeTip)";

const char* const dazChains = R"(
> hip@hips > pelvis~0,0.99,0
hip > abdomenLower@spine > abdomenUpper~spine/chest > chestLower@chest > chestUpper@upperChest
chestUpper > neckLower@neck > neckUpper~neck/head > head@head > lowerJaw@jaw > lowerTeeth~0,1.57,0.06
head > %Eye@eye
head > %Ear~0.07,1.63,0
chestLower > %Pectoral~0.04,1.3,0
chestUpper > %Collar@shoulder > %ShldrBend@upperArm > %ShldrTwist~upperArm/lowerArm > %ForearmBend@lowerArm
%ForearmBend > %ForearmTwist~lowerArm/hand > %Hand@hand
%Hand > %Thumb1@thumbMetacarpal > %Thumb2@thumbProximal > %Thumb3@thumbDistal
%Hand > %Carpal$~fingerMetacarpal > %$1@fingerProximal > %$2@fingerIntermediate > %$3@fingerDistal
pelvis > %ThighBend@upperLeg > %ThighTwist~upperLeg/lowerLeg > %Shin@lowerLeg > %Foot@foot > %Toe@toes
%Foot > %Metatarsals~0.09,0.07,-0.01)";

const char* const mmdChains = R"(
> 全ての親~origin > センター~0,0.7,0 > 上半身@spine > 上半身２@chest > 首@neck > 頭@head > 両目~0,1.9,0
頭 > %目@eye
頭 > %髪１~0.1,1.7,-0.08 > %髪２~0.2,1.4,-0.15 > %髪３~0.26,1.1,-0.18 > %髪４~0.3,0.8,-0.2
上半身２ > %肩P~shoulder > %肩@shoulder > %肩C~upperArm > %腕@upperArm > %腕捩~upperArm/lowerArm
%腕捩 > %ひじ@lowerArm > %手捩~lowerArm/hand > %手首@hand > %ダミー~0.78,1.39,-0.02
%手首 > %親指０@thumbMetacarpal > %親指１@thumbProximal > %親指２@thumbDistal > %親指先~thumbTip
%手首 > %$１@fingerProximal > %$２@fingerIntermediate > %$３@fingerDistal > %$先~fingerTip
センター > 下半身@hips~spine
下半身 > %足@upperLeg > %ひざ@lowerLeg > %足首@foot > %つま先@toes
全ての親 > %足ＩＫ~foot > %つま先ＩＫ~toes)";

const char* const xpsChains = R"(
> root ground~origin > root hips@hips > spine lower@spine > spine middle@chest > spine upper@upperChest
spine upper > head neck lower@neck > head neck upper@head > head jaw@jaw
head neck upper > head eyeball %@eye
head neck upper > head eyelid % upper~eye
spine upper > arm % shoulder 1@shoulder > arm % shoulder 2@upperArm > arm % elbow@lowerArm > arm % wrist@hand
arm % wrist > arm % finger 1a@thumbMetacarpal > arm % finger 1b@thumbProximal > arm % finger 1c@thumbDistal
arm % wrist > arm % finger $a@fingerProximal > arm % finger $b@fingerIntermediate > arm % finger $c@fingerDistal
root hips > leg % thigh@upperLeg > leg % knee@lowerLeg > leg % ankle@foot > leg % toes@toes)";

const char* const kinectChains = R"(
> SpineBase@hips > SpineMid@spine~chest > SpineShoulder@chest~0,1.42,-0.02 > Neck@neck > Head@head
SpineShoulder > Shoulder%@upperArm > Elbow%@lowerArm > Wrist%@hand > Hand%~middleProximal > HandTip%~middleTip
SpineBase > Hip%@upperLeg > Knee%@lowerLeg > Ankle%@foot > Foot%@toes)";

const std::map<std::string, HumanoidSpec>& getFamilySpecs() {
    static const std::map<std::string, HumanoidSpec> specs{
        {"mixamo", {mixamoChains, {"Left", "Right"}, {"Index", "Middle", "Ring", "Pinky"}}},
        {"unreal", {unrealChains, {"l", "r"}}},
        {"valve", {valveChains, {"L", "R"}, {"1", "2", "3", "4"}}},
        {"biped", {bipedChains, {"L", "R"}, {"1", "2", "3", "4"}}},
        {"synty", {syntyChains}},
        {"vroid", {vroidChains, {"L", "R"}, {"Index", "Middle", "Ring", "Little"}}},
        {"blender", {blenderChains}},
        {"rigify", {rigifyChains}},
        {"creator", {creatorChains, {"L", "R"}, {"Index", "Mid", "Ring", "Pinky"}}},
        {"daz", {dazChains, {"l", "r"}, {"Index", "Mid", "Ring", "Pinky"}}},
        {"mmd", {mmdChains, {"左", "右"}, {"人指", "中指", "薬指", "小指"}}},
        {"xps", {xpsChains, {"left", "right"}, {"2", "3", "4", "5"}}},
        {"kinect", {kinectChains, {"Left", "Right"}}},
    };
    return specs;
}

}  // namespace

std::vector<std::string> getHumanoidFamilies() {
    return getFamilySpecs() | std::views::keys | std::ranges::to<std::vector>();
}

HumanoidSpec getFamilySpec(const std::string& family) {
    return getFamilySpecs().at(family);
}

LabeledRig buildFamilyRig(const std::string& family) {
    return buildHumanoid(getFamilySpec(family));
}

}  // namespace rigtailor::test
