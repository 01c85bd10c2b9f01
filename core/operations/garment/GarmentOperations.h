#pragma once

#include "core/garment/FitMetrics.h"
#include "core/operations/ExportOptions.h"
#include "core/operations/Operation.h"
#include "core/operations/garment/GarmentSetup.h"

namespace rigtailor::operations {

/// Values by name, in the text form of the command line. `std::nullopt` restores the value in the model's file.
using NamedOverrides = std::map<std::string, std::optional<std::string>>;

/// Changes to `garment::FitOptions`.
struct FitOptionArguments {
    NamedOverrides shape;
    std::optional<garment::RigidWeights> rigidWeights;
    std::optional<bool> skipsInpainting;
    std::optional<bool> scalesOffsets;

    static const Schema& getSchema();
};

struct FitGarmentsArguments {
    fs::path bodyPath;
    std::vector<fs::path> garmentPaths;
    fs::path targetPath;
    FitOptionArguments options;
    NamedOverrides rigidByObject;
    bool resolvesPenetration = false;
    fs::path output;
    bool isForced = false;
    bool isDryRun = false;
    ExportOptions exportOptions;

    static const Schema& getSchema();
};

struct SetGarmentRoleArguments {
    AssetId assetId = 0;
    garment::GarmentRole role = garment::GarmentRole::Automatic;

    static const Schema& getSchema();
};

struct SetFitOptionsArguments {
    AssetId assetId = 0;
    FitOptionArguments options;

    static const Schema& getSchema();
};

struct SetRigidityArguments {
    AssetId assetId = 0;
    std::string objectKey;
    std::optional<garment::RigidValue> rigid;

    static const Schema& getSchema();
};

struct PaintRigidityArguments {
    AssetId assetId = 0;
    std::string objectKey;
    std::optional<garment::RigidityStroke> stroke;
    bool clearsStrokes = false;

    static const Schema& getSchema();
};

struct AdjustPartsArguments {
    std::string groupName;
    bool isReset = false;

    static const Schema& getSchema();
};

struct FittedGarments {
    garment::GarmentBinding binding;
    garment::Rigidity rigidity;
    garment::FitMetrics metrics;
    std::vector<garment::PartTransform> transforms;  ///< One per group, like the weights.
    std::vector<garment::VertexWeights> weights;
};

/// Also exports the garments if `output` is set.
Result<FittedGarments> fitGarments(Context& context, const FitGarmentsArguments& arguments);

Status setGarmentRole(Context& context, const SetGarmentRoleArguments& arguments);
Status setFitOptions(Context& context, const SetFitOptionsArguments& arguments);
Status setObjectRigidity(Context& context, const SetRigidityArguments& arguments);
Status paintObjectRigidity(Context& context, const PaintRigidityArguments& arguments);

/// Returns the names of the modified groups.
Result<std::vector<std::string>> adjustGarmentParts(Context& context, const AdjustPartsArguments& arguments);

}  // namespace rigtailor::operations
