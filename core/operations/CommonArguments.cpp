#include "core/operations/CommonArguments.h"

namespace rigtailor::operations {

RT_SCHEMA(NoArguments, )
RT_SCHEMA(AssetArguments, describeAssetId(&T::assetId))
RT_SCHEMA(SampleArguments, describeArgument(&T::outputDirectory, "out", "The output directory", "DIR").required(),
          describeDryRun(&T::isDryRun))

}  // namespace rigtailor::operations
