#pragma once

namespace rigtailor::cli {

/// Installs a terminate handler that reports `std::bad_alloc` as an error instead of aborting. Commands catch it
/// themselves, but it can also be thrown outside a command or in a `noexcept` function: the JSON library's destructor
/// allocates.
void installOutOfMemoryHandler(bool useJson);

}  // namespace rigtailor::cli
