// Prints what one LLVM knows about one architecture as JSON; ../dump.ts has its types.
//
//   dumper TRIPLE CPU                    the processors only
//   dumper (TRIPLE CPU FEATURES)...      everything, with these subtargets; the first gives the common facts
//
// Needs -fno-access-control, as old releases keep their processors private, and BACKENDS, such as `X(AMDGPU) X(X86)`.
#include "matrix.h"
#include "registers.h"
#include "subtargets.h"

template <class Range> static std::string names(const Range &Pairs) {
  Json All;
  for (auto &Pair : Pairs)
    All.add(quote(Pair.second));
  return All.list();
}

static std::string everything(int Count, char **Arguments) {
  Machine M(Arguments[0], Arguments[1], Arguments[2]);
  Json Out;
  Out.set("version", quote(LLVM_VERSION_STRING)).set("release", RELEASE);
  Out.set("flagBits", flagBits()).set("firstTargetOperandType", MCOI::OPERAND_FIRST_TARGET);
  Out.set("firstGenericOperandType", MCOI::OPERAND_FIRST_GENERIC);
  Out.set("lastGenericOperandType", MCOI::OPERAND_LAST_GENERIC);
  Out.set("targetIndependentCount", TargetOpcode::GENERIC_OP_END + 1);
  Out.set("opcodes", opcodes(M)).set("intrinsics", intrinsics(M.Context));
  Out.set("registers", registers(*M.Registers)).set("classes", classes(*M.Registers));
  Out.set("subRegIndices", subRegIndices(*M.Registers)).set("registerMasks", registerMasks(*M.Registers));
  Out.set("banks", banks(*M.Subtarget));
  Out.set("directFlags", names(M.Instructions->getSerializableDirectMachineOperandTargetFlags()));
  Out.set("bitmaskFlags", names(M.Instructions->getSerializableBitmaskMachineOperandTargetFlags()));
  Out.set("memoryFlags", names(M.Instructions->getSerializableMachineMemOperandTargetFlags()));
  Out.set("targetIndices", names(M.Instructions->getSerializableTargetIndices()));
  Out.set("features", features(*M.Subtarget)).set("processors", processors(*M.Subtarget));

  Json Subtargets;
  SubtargetRows Rows;
  for (int At = 0; At < Count; At += 3) {
    Machine Variant(Arguments[At], Arguments[At + 1], Arguments[At + 2]);
    Subtargets.add(subtarget(Variant, Rows).set("matrix", matrixOpcodes(Variant)).object());
  }
  Out.set("subtargets", Subtargets.list()).set("operandClasses", Rows.OperandClasses.list());
  return Out.set("encodings", Rows.Encodings.list()).set("reserved", Rows.Reserved.list()).object();
}

int main(int Count, char **Arguments) {
  --Count, ++Arguments;
  if (Count != 2 && (Count == 0 || Count % 3 != 0)) {
    fputs("usage: dumper TRIPLE CPU | dumper (TRIPLE CPU FEATURES)...\n", stderr);
    return 2;
  }
#define X(Name) LLVMInitialize##Name##TargetInfo(), LLVMInitialize##Name##Target(), LLVMInitialize##Name##TargetMC();
  BACKENDS
#undef X
  std::string Text =
      Count == 2 ? processors(*Machine(Arguments[0], Arguments[1], "").Subtarget) : everything(Count, Arguments);
  return puts(Text.c_str()) < 0;
}
