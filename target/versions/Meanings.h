// Where the LangRefs of two versions disagree, and the reference can tell.

#pragma once

namespace iselfuzz {

/// Whether a store of an integer such as i20 fills its last byte with zeros,
/// and a load takes any bytes that are so filled.
constexpr bool zeroExtendsStores(unsigned LLVMVersion) {
  return LLVMVersion >= 23;
}

} // namespace iselfuzz
