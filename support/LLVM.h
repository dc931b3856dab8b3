// Makes LLVM's names visible inside our namespace, and nowhere else.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace iselfuzz {
using namespace llvm;
} // namespace iselfuzz
