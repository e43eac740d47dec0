// How many passes each MFMA and WMMA takes, which its hazards depend on. Tables of releases before 22 go without.
#pragma once
#include "subtargets.h"

#if RELEASE >= 22
#include "llvm/CodeGen/TargetSchedule.h"

namespace llvm {
namespace AMDGPU {
WEAK bool getMAIIsDGEMM(unsigned);
WEAK bool getMAIIsGFX940XDL(unsigned);
WEAK bool getWMMAIsXDL(unsigned);
} // namespace AMDGPU
} // namespace llvm

// The scheduling class of an F8F6F4 opcode depends on its format operands, so this takes an instruction.
inline unsigned passes(Machine &M, const TargetSchedModel &Model, const MCInstrDesc &Desc, int Format) {
  MachineBasicBlock *Block = M.MF->CreateMachineBasicBlock();
  M.MF->push_back(Block);
  MachineInstr *Instruction = M.MF->CreateMachineInstr(Desc, DebugLoc(), /*NoImplicit=*/true);
  for (unsigned Position = 0; Position < Desc.getNumOperands(); ++Position)
    Instruction->addOperand(*M.MF, MachineOperand::CreateImm(Format));
  Block->push_back(Instruction);
  return Model.computeInstrLatency(Instruction);
}

inline std::string matrixOpcodes(Machine &M) {
  const int FP8 = 0, FP6 = 2;
  Json All;
  if (!M.isAmdgpu() || !AMDGPU::getMAIIsDGEMM || !AMDGPU::getMAIIsGFX940XDL || !AMDGPU::getWMMAIsXDL)
    return All.object();
  auto Has = [&](StringRef Feature) {
    return featureNames(*M.Subtarget, M.Subtarget->getFeatureBits()).find(quote(Feature)) != std::string::npos;
  };
  bool HasMfma = Has("mai-insts"), HasXdlWmma = Has("gfx1250-insts");
  TargetSchedModel Model;
  Model.init(M.Subtarget);
  for (unsigned Opcode = 0; Opcode < M.Instructions->getNumOpcodes(); ++Opcode) {
    const MCInstrDesc &Desc = M.Instructions->get(Opcode);
    StringRef Name = M.Instructions->getName(Opcode);
    bool IsMfma = Name.starts_with("V_MFMA_") || Name.starts_with("V_SMFMAC_");
    bool IsWmma = Name.starts_with("V_WMMA_") || Name.starts_with("V_SWMMAC_");
    if (!Desc.isPseudo() || !(IsMfma ? HasMfma : IsWmma && HasXdlWmma))
      continue;
    bool IsXdl = IsMfma ? AMDGPU::getMAIIsGFX940XDL(Opcode) : AMDGPU::getWMMAIsXDL(Opcode);
    Json Entry;
    Entry.add(quote(IsMfma && AMDGPU::getMAIIsDGEMM(Opcode) ? "dgemm" : IsXdl ? "xdl" : "plain"));
    All.set(Name, Entry.add(passes(M, Model, Desc, FP8)).add(passes(M, Model, Desc, FP6)).list());
  }
  return All.object();
}
#else
inline std::string matrixOpcodes(Machine &) { return Json().object(); }
#endif
