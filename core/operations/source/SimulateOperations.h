#pragma once

#include "core/operations/ExportOptions.h"
#include "core/operations/source/SceneAccess.h"
#include "core/operations/source/TrickOperations.h"
#include "core/source/game/ClipFile.h"

namespace rigtailor::operations {

struct SimulateArguments {
    std::vector<fs::path> paths;
    std::optional<AssetId> assetId;
    std::string clip;
    fs::path clipFile;
    std::optional<std::string> reference;
    bool disablesTrick = false;
    bool disablesLocks = false;
    bool usesGeneratedTrick = false;
    TuningArguments tuning;
    bool suggestsTuning = false;
    fs::path output;
    bool isDryRun = false;
    ExportOptions exportOptions;
    std::string game;
    std::vector<std::string> poseParameters;  ///< Like `flexValues` and `bodyGroups`, each is NAME=VALUE.
    std::string holdType;
    bool listsContents = false;
    std::string sequenceFilter;
    std::optional<int> skin;
    std::optional<int> lod;
    std::vector<std::string> bodyGroups;
    std::vector<std::string> flexValues;
    bool simulatesJiggle = false;

    static const Schema& getSchema();
};

enum class SimulatedTrick { Disabled, Generated, Existing, MissingFromQc, MissingFromMdl };

struct ListedSequence {
    std::string name;
    std::string activity;
    std::string holdType;
    int frameCount = 0;
};

/// The values that the options of `simulate` can select for a model.
struct SimulationContents {
    std::vector<ListedSequence> sequences;
    std::vector<mdl::MdlPoseParameter> poseParameters;
    mdl::ModelAppearance appearance;  ///< Without meshes.
};

struct Simulation {
    source::Reference reference;               ///< Without its skeleton.
    std::optional<source::ClipFile> clipFile;  ///< Without its clips; `std::nullopt` for a built-in clip.
    SimulatedTrick trick = SimulatedTrick::Disabled;
    source::TrickTuning tuning;  ///< Set only for a generated trick; `footLocks` only if the rig has locks.
    std::string clipName;
    size_t frameCount = 0;
    std::optional<source::GroundOffset> groundOffset;
    source::GameMetrics metrics;
    std::vector<std::string> unsimulated;
    bool isTrickCorrect = false;  ///< Only for `SimulatedTrick::Existing`.
    bool isFirstPersonArms = false;
    bool usesGameClips = false;       ///< Whether `metrics` are from the game's sequences.
    std::optional<double> kneeBend;   ///< The most that the foot locks add in the clip, in degrees.
    std::optional<double> gripError;  ///< The largest in the clip.
    std::string holdType;             ///< Empty unless a sequence was played.
    fs::path weapon;                  ///< The world model or view model; empty for none.
    source::PoseParameters poseParameters;
    std::optional<SimulationContents> contents;
};

Result<Simulation> simulateModel(Context& context, const SimulateArguments& arguments);
Result<BatchReply<Simulation>> simulateModels(Context& context, const SimulateArguments& arguments);

}  // namespace rigtailor::operations
