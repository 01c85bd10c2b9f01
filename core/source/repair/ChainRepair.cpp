#include "core/source/repair/ChainRepair.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/source/audit/SourceAudit.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

constexpr auto footChains = std::span(stockChains).last<2>();

const QcIkChain* findChain(const QcDescription& qc, const StockChain& stock) {
    const auto found = std::ranges::find_if(qc.ikChains, [&](const QcIkChain& chain) {
        return equalsIgnoringCase(qc.resolveBoneName(chain.endBone), stock.endBone);
    });
    return found == qc.ikChains.end() ? nullptr : &*found;
}

std::string formatChainLine(const StockChain& chain) {
    return std::format("$ikchain \"{}\" \"{}\" knee {}\n", chain.name, chain.endBone, chain.knee);
}

std::string formatLockLine(std::string_view chain, LockWeights weights) {
    const auto formatWeight = [](double weight) { return formatShortest(std::round(weight * 1000) / 1000); };
    return std::format("$ikautoplaylock \"{}\" {} {}\n", chain, formatWeight(weights.position),
                       formatWeight(weights.rotation));
}

}  // namespace

Status repairChains(const QcDescription& qc, const BoneTable& table, QcEditor& editor) {
    if (!qc.ikChains.empty()) {
        RT_CHECK(editor.checkContiguous(qc.ikChains.front().command, qc.ikChains.back().command));
    }
    std::string lines;
    for (const StockChain& stock : stockChains) {
        if (!studio::findBone(table.bones, stock.endBone)) {
            return makeUnsafeRepairError({qc.script.path()}, std::format("the model has no {}", stock.endBone));
        }
        const QcIkChain* existing = findChain(qc, stock);
        const auto isStockName = std::bind_front(equalsIgnoringCase, stock.name);
        if (existing == nullptr && std::ranges::any_of(qc.ikChains, isStockName, &QcIkChain::name)) {
            return makeUnsafeRepairError({qc.script.path()}, std::format("the chain '{}' ends at another bone than {}",
                                                                         stock.name, stock.endBone));
        }
        RT_TRY(const std::string line,
               existing == nullptr ? formatChainLine(stock) : editor.getCommandText(existing->command));
        lines += line;
        if (existing != nullptr && existing != &qc.ikChains.front()) {
            RT_CHECK(editor.replaceCommand(existing->command, ""));
        }
    }
    if (qc.ikChains.empty()) {
        // Sequences and locks refer to chains, so the chains must precede them.
        const size_t first = editor.findFirstClipCommand();
        editor.insertBefore(qc.ikLocks.empty() ? first : std::min(first, qc.ikLocks.front().command), lines);
        return {};
    }
    const QcIkChain& first = qc.ikChains.front();
    if (std::ranges::none_of(stockChains, [&](const StockChain& stock) { return findChain(qc, stock) == &first; })) {
        RT_TRY(const std::string other, editor.getCommandText(first.command));
        lines += other;
    }
    return editor.replaceCommand(first.command, lines);
}

Status setFootLocks(const QcDescription& qc, LockWeights weights, QcEditor& editor) {
    std::string added;
    for (const StockChain& stock : footChains) {
        const std::string& name = findChain(qc, stock)->name;
        bool isLocked = false;
        for (const QcIkLock& lock : qc.ikLocks) {
            if (!equalsIgnoringCase(lock.chain, name)) {
                continue;
            }
            isLocked = true;
            if (formatLockLine(name, lock.weights) != formatLockLine(name, weights)) {
                RT_CHECK(editor.replaceCommand(lock.command, formatLockLine(name, weights)));
            }
        }
        added += isLocked ? "" : formatLockLine(name, weights);
    }
    if (!added.empty()) {
        editor.insertAfter(qc.ikChains.back().command, added);
    }
    return {};
}

bool hasFootChains(const QcDescription& qc) {
    return std::ranges::all_of(footChains, [&](const StockChain& stock) { return findChain(qc, stock) != nullptr; });
}

std::string formatFootLockLines(const QcDescription& qc, LockWeights weights) {
    const bool hasChains = hasFootChains(qc);
    std::string lines = hasChains ? "// These take the place of the QC's own foot locks, below its $ikchain lines.\n"
                                  : "// These take the place of the QC's own chains and foot locks.\n";
    for (const StockChain& stock : stockChains) {
        lines += hasChains ? "" : formatChainLine(stock);
    }
    for (const StockChain& stock : footChains) {
        lines += formatLockLine(hasChains ? findChain(qc, stock)->name : stock.name, weights);
    }
    return lines;
}

}  // namespace rigtailor::source
