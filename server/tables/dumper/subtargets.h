// Features, processors, and what differs from one subtarget to the next.
#pragma once
#include "opcodes.h"

inline std::string featureNames(const MCSubtargetInfo &Subtarget, const FeatureBitset &Bits) {
  Json Names;
  for (auto &Feature : Subtarget.ProcFeatures) {
#if RELEASE >= 9
    if (Bits[Feature.Value])
#else
    if ((Bits & Feature.Value).any())
#endif
      Names.add(quote(Feature.Key));
  }
  return Names.list();
}

// Each feature with those that it implies directly.
inline std::string features(const MCSubtargetInfo &Subtarget) {
  Json All;
  for (auto &Feature : Subtarget.ProcFeatures) {
#if RELEASE >= 9
    All.set(Feature.Key, featureNames(Subtarget, Feature.Implies.getAsBitset()));
#else
    All.set(Feature.Key, featureNames(Subtarget, Feature.Implies));
#endif
  }
  return All.object();
}

// Each processor with the features that it names directly.
inline std::string processors(const MCSubtargetInfo &Subtarget) {
  Json All;
  for (auto &Processor : Subtarget.ProcDesc) {
#if RELEASE >= 9
    All.set(Processor.Key, featureNames(Subtarget, Processor.Implies.getAsBitset()));
#else
    All.set(Processor.Key, featureNames(Subtarget, Processor.Value));
#endif
  }
  return All.object();
}

// The class that the machine verifier asks of an operand, or -1.
inline int operandClass(const Machine &M, const MCInstrDesc &Desc, unsigned Position) {
  // The few pointer operands of target-independent opcodes have no class on targets that never use them.
  if (operandInfo(Desc, Position).RegClass < 0 || Desc.getOpcode() <= TargetOpcode::GENERIC_OP_END)
    return -1;
#if RELEASE >= 22
  const TargetRegisterClass *Class = M.Instructions->getRegClass(Desc, Position);
#else
  const TargetRegisterClass *Class = M.Instructions->getRegClass(Desc, Position, M.Registers, *M.MF);
#endif
  return Class ? Class->getID() : -1;
}

struct SubtargetRows {
  RowPool OperandClasses, Encodings, Reserved;
};

inline Json subtarget(Machine &M, SubtargetRows &Rows) {
  std::vector<int> Classes, Encodings, Reserved;
  for (unsigned Opcode = 0; Opcode < M.Instructions->getNumOpcodes(); ++Opcode) {
    const MCInstrDesc &Desc = M.Instructions->get(Opcode);
    for (unsigned Position = 0; Position < Desc.getNumOperands(); ++Position)
      Classes.push_back(operandClass(M, Desc, Position));
    Encodings.push_back(M.isAmdgpu() && encodedOpcode ? encodedOpcode(M.Instructions, Opcode) : Opcode);
  }
  BitVector AlwaysReserved = M.MF->getRegInfo().getReservedRegs();
  // A kernel has no fixed stack registers.
  if (M.isAmdgpu())
    AlwaysReserved &= M.addFunction(CallingConv::AMDGPU_KERNEL).getRegInfo().getReservedRegs();
  for (unsigned Number : AlwaysReserved.set_bits())
    Reserved.push_back(Number);

  Json Entry;
  Entry.set("enabled", featureNames(*M.Subtarget, M.Subtarget->getFeatureBits()));
  Entry.set("operandClasses", Rows.OperandClasses.add(Classes)).set("encodings", Rows.Encodings.add(Encodings));
  return Entry.set("reserved", Rows.Reserved.add(Reserved));
}
