#include "core/source/port/JiggleChains.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/humanoid/matching/NameTokenizer.h"

#include <algorithm>
#include <numeric>

namespace rigtailor::source {
namespace {

constexpr double minJiggleLength = 0.05;

struct JiggleNouns {
    JigglePreset preset;
    std::string_view words;       ///< Matched against the words of a name.
    std::string_view substrings;  ///< Japanese and Chinese, which have no word boundaries.
};

constexpr auto jiggleNouns = std::to_array<JiggleNouns>({
    {JigglePreset::Hair, "hair hairs ponytail twintail pigtail braid bang bangs ahoge",
     "髪 发 アホ毛 もみあげ ツインテ ポニテ ポニー おさげ"},
    {JigglePreset::Cloth, "skirt cloth dress cape cloak scarf ribbon sleeve necktie apron coattail loincloth",
     "スカート ｽｶｰﾄ 裙 袖 マント リボン ネクタイ ﾈｸﾀｲ マフラー"},
    {JigglePreset::Tail, "tail", "尻尾 しっぽ シッポ 尾"},
    {JigglePreset::Stiff, "ear ears antenna", "耳"},
    {JigglePreset::Soft, "breast breasts bust boob butt", "胸 乳 おっぱい"},
});

std::optional<JigglePreset> findJigglePresetByName(std::string_view name) {
    const std::vector<std::string> words = humanoid::splitBoneName(name);
    for (const JiggleNouns& nouns : jiggleNouns) {
        if (std::ranges::any_of(split(nouns.words, ' '),
                                [&](auto word) { return std::ranges::contains(words, word); }) ||
            std::ranges::any_of(split(nouns.substrings, ' '), [&](auto text) { return name.contains(text); })) {
            return nouns.preset;
        }
    }
    return std::nullopt;
}

/// Matches the accelerations of a VRM spring at 60 steps per second. Source's damping ends at 10, so a spring with more
/// drag is slowed down, which preserves its damping ratio and its sag under gravity.
JiggleValues convertSpringJoint(const SpringJoint& joint, double length, double defaultAngleDegrees) {
    constexpr double stepsPerSecond = 60;
    const double damping = std::clamp<double>(joint.drag, 0.05, 1) * stepsPerSecond;
    const double rate = std::min(1.0, 10 / damping);
    const double stiffness = std::clamp(
        joint.stiffness * stepsPerSecond / (length * studio::metersPerSourceUnit) * rate * rate, 30.0, 500.0);
    const double sag =
        std::clamp<double>(-joint.gravityDirection.y() * joint.gravityPower / std::max(joint.stiffness, 0.1F), 0, 2);
    return {stiffness, damping * rate, std::min(sag * length * stiffness, 1000.0),
            joint.maxAngle ? std::clamp<double>(toDegrees(*joint.maxAngle), 3, 60) : defaultAngleDegrees};
}

JiggleValues getJiggleRuleValues(const mdl::JiggleRule& rule) {
    return {std::midpoint(rule.yawStiffness, rule.pitchStiffness), std::midpoint(rule.yawDamping, rule.pitchDamping),
            rule.tipMass, rule.maxAngle ? toDegrees(*rule.maxAngle) : 90};
}

/// The simulation data of one custom bone.
struct JiggleCandidate {
    JiggleOrigin origin = JiggleOrigin::None;
    std::optional<JigglePreset> namedPreset;  ///< From its name, or else from an ancestor's.
    const mdl::JiggleRule* rule = nullptr;
    const SpringBone* spring = nullptr;
    size_t jointIndex = 0;
    int chain = -1;  ///< Index into `PortJiggle::chains`, or -1 if the bone cannot jiggle.
};

class JiggleSelector {
public:
    JiggleSelector(const JiggleRequest& request, PortSkeleton& skeleton)
        : m_request(request), m_skeleton(skeleton), m_children(request.model.skeleton.buildChildLists()),
          m_candidates(skeleton.bones.size()) {
        for (const SpringBone& spring : request.model.springRig.springBones) {
            for (size_t index = 0; index < spring.joints.size(); ++index) {
                if (const BoneIndex bone = skeleton.findPortedBone(spring.joints[index].bone); bone != noBone) {
                    m_candidates[bone] = {.origin = JiggleOrigin::SpringBone, .spring = &spring, .jointIndex = index};
                }
            }
        }
        for (const mdl::JiggleRule& rule : request.inputRules) {
            if (const BoneIndex bone = skeleton.findPortedBone(rule.bone); bone != noBone) {
                m_candidates[bone] = {.origin = JiggleOrigin::JiggleBone, .rule = &rule};
            }
        }
    }

    PortJiggle selectBones(PortReport& report) && {
        std::vector<std::string> rigidNames;
        for (BoneIndex bone = 0; bone < std::ssize(m_skeleton.bones); ++bone) {
            const bool isSimulated = m_candidates[bone].origin != JiggleOrigin::None;
            const std::optional<PortJiggleBone> jiggleBone = canJiggle(bone) ? addToChain(bone) : std::nullopt;
            if (jiggleBone && m_result.chains[m_candidates[bone].chain].isEnabled) {
                m_result.bones.push_back(*jiggleBone);
                m_skeleton.isBodyDeformBone[bone] = false;
            } else if (isSimulated) {
                rigidNames.push_back(m_request.model.skeleton.bones[m_skeleton.bones[bone].source].name);
            }
        }
        addNamedEntry(report.dropped, rigidNames, "simulated bone", "kept rigid");
        return std::move(m_result);
    }

private:
    bool canJiggle(BoneIndex bone) const {
        const BoneIndex source = m_skeleton.bones[bone].source;
        return source != noBone && m_skeleton.driverBones[bone] != bone && !m_request.map.findRole(source) &&
               !std::ranges::contains(m_request.helperBones, bone);
    }

    /// A bone from which several strands branch, or a hair bone without a child, moves the whole scalp or waistband.
    bool isJiggleChainByName(BoneIndex bone) const {
        const JiggleCandidate& candidate = m_candidates[bone];
        const PortBone& ported = m_skeleton.bones[bone];
        const size_t childCount = m_children[ported.source].size();
        const bool isRoot = m_candidates[ported.parent].origin != JiggleOrigin::Name;
        return m_request.model.springRig.springBones.empty() && m_request.inputRules.empty() && candidate.namedPreset &&
               candidate.namedPreset != JigglePreset::Soft &&
               !(isRoot && (childCount > 2 || (childCount == 0 && candidate.namedPreset != JigglePreset::Stiff)));
    }

    std::optional<PortJiggleBone> addToChain(BoneIndex bone) {
        JiggleCandidate& candidate = m_candidates[bone];
        const PortBone& ported = m_skeleton.bones[bone];
        const JiggleCandidate& parent = m_candidates[ported.parent];
        candidate.namedPreset = findJigglePresetByName(ported.name).or_else([&] { return parent.namedPreset; });
        if (candidate.origin == JiggleOrigin::None && isJiggleChainByName(bone)) {
            candidate.origin = JiggleOrigin::Name;
        }
        std::optional<PortJiggleBone> jiggleBone = createJiggleBone(bone);
        if (!jiggleBone || (candidate.origin == JiggleOrigin::None && m_skeleton.isBodyDeformBone[bone])) {
            return std::nullopt;
        }
        const bool isRoot = parent.chain < 0 || parent.origin != candidate.origin;
        candidate.chain = isRoot ? static_cast<int>(m_result.chains.size()) : parent.chain;
        if (isRoot) {
            m_result.chains.push_back({toValidUtf8(ported.name), candidate.origin});
        }
        JiggleChainEntry& chain = m_result.chains[candidate.chain];
        const auto& overrides = m_request.settings.jiggleChains;
        const JiggleChainSettings settings =
            overrides.contains(chain.key) ? overrides.at(chain.key) : JiggleChainSettings();
        applyJiggleSettings(jiggleBone->rule, settings);
        jiggleBone->hasUserAngle = settings.maxAngleDegrees.has_value();
        if (isRoot) {
            chain.isEnabled = !m_request.settings.omitsJiggleBones.value_or(false) &&
                              settings.isEnabled.value_or(candidate.origin != JiggleOrigin::None);
            const bool hasInputValues = candidate.rule != nullptr || candidate.spring != nullptr;
            chain.preset = settings.preset || hasInputValues ? settings.preset : getDefaultPreset(candidate);
            chain.values = getJiggleRuleValues(jiggleBone->rule);
        }
        chain.boneNames.push_back(ported.name);
        return jiggleBone;
    }

    static JigglePreset getDefaultPreset(const JiggleCandidate& candidate) {
        return candidate.namedPreset.value_or(JigglePreset::Hair);
    }

    std::optional<PortJiggleBone> createJiggleBone(BoneIndex bone) const {
        const JiggleCandidate& candidate = m_candidates[bone];
        PortJiggleBone jiggleBone{candidate.rule != nullptr ? *candidate.rule : mdl::JiggleRule()};
        jiggleBone.rule.bone = bone;
        if (candidate.rule != nullptr) {
            return jiggleBone;
        }
        jiggleBone.tip = findTip(bone);
        if (!jiggleBone.tip) {
            return std::nullopt;
        }
        jiggleBone.rule.length = (*jiggleBone.tip - m_skeleton.getJointPosition(bone)).norm();
        JiggleValues values = getJigglePresetValues(getDefaultPreset(candidate));
        if (candidate.spring != nullptr) {
            values = convertSpringJoint(candidate.spring->joints[candidate.jointIndex], jiggleBone.rule.length,
                                        values.maxAngleDegrees);
        }
        applyJiggleSettings(jiggleBone.rule,
                            {{}, {}, values.stiffness, values.damping, values.tipMass, values.maxAngleDegrees});
        return jiggleBone;
    }

    /// Returns the first of these that is distinct from the joint: the chain's next joint, the input's tip, the first
    /// child, and the point opposite the joint across its skin.
    std::optional<Vector3d> findTip(BoneIndex bone) const {
        const SourceBody& body = m_request.body;
        const BoneIndex source = m_skeleton.bones[bone].source;
        const auto wasMerged = [&](BoneIndex other) {
            return body.skinWeights[other] > 0 && m_skeleton.findPortedBone(other) == noBone;
        };
        std::vector<Vector3d> tips;
        if (const SpringBone* spring = m_candidates[bone].spring) {
            size_t index = m_candidates[bone].jointIndex + 1;
            while (index < spring->joints.size() && wasMerged(spring->joints[index].bone)) {
                ++index;
            }
            const SpringJoint& joint = spring->joints[std::min(index, spring->joints.size() - 1)];
            const Vector3f tipInBone = joint.tipInBone.value_or(Vector3f::Zero());
            tips.push_back(index < spring->joints.size()
                               ? body.getJointPosition(joint.bone)
                               : (body.modelFromInputBone[joint.bone] * tipInBone).cast<double>().eval());
        }
        if (!m_children[source].empty()) {
            tips.push_back(body.getJointPosition(m_children[source].front()));
        }
        tips.emplace_back(2 * body.skinCentroids[source] - body.getJointPosition(source));
        const auto tip = std::ranges::find_if(tips, [&](const Vector3d& point) {
            return (point - body.getJointPosition(source)).norm() >= minJiggleLength;
        });
        return tip == tips.end() ? std::nullopt : std::optional(*tip);
    }

    const JiggleRequest& m_request;
    PortSkeleton& m_skeleton;
    std::vector<std::vector<BoneIndex>> m_children;  ///< By source bone.
    std::vector<JiggleCandidate> m_candidates;       ///< By ported bone.
    PortJiggle m_result;
};

}  // namespace

JiggleValues getJigglePresetValues(JigglePreset preset) {
    constexpr auto presets = std::to_array<JiggleValues>(
        {{80, 7, 10, 35}, {100, 8, 15, 30}, {60, 5, 10, 45}, {300, 9, 0, 15}, {200, 6, 0, 12}});
    return presets.at(std::to_underlying(preset));
}

void applyJiggleSettings(mdl::JiggleRule& rule, const JiggleChainSettings& settings) {
    if (settings.preset) {
        const JiggleValues values = getJigglePresetValues(*settings.preset);
        applyJiggleSettings(rule, {{}, {}, values.stiffness, values.damping, values.tipMass, values.maxAngleDegrees});
    }
    if (settings.stiffness) {
        rule.yawStiffness = rule.pitchStiffness = *settings.stiffness;
        rule.isFlexible = true;
        rule.isRigid = false;
    }
    if (settings.damping) {
        rule.yawDamping = rule.pitchDamping = *settings.damping;
    }
    rule.tipMass = settings.tipMass.value_or(rule.tipMass);
    if (settings.maxAngleDegrees) {
        rule.maxAngle = toRadians(*settings.maxAngleDegrees);
    }
}

PortJiggle selectJiggleBones(const JiggleRequest& request, PortSkeleton& skeleton, PortReport& report) {
    PortJiggle jiggle = JiggleSelector(request, skeleton).selectBones(report);
    if (!jiggle.bones.empty()) {
        const size_t chainCount = std::ranges::count_if(jiggle.chains, &JiggleChainEntry::isEnabled);
        report.generated.push_back(std::format("{} in {}.", formatCount(jiggle.bones.size(), "jiggle bone"),
                                               formatCount(chainCount, "chain")));
    }
    return jiggle;
}

}  // namespace rigtailor::source
