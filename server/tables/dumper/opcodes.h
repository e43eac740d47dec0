// Opcodes and intrinsics.
#pragma once
#include "amdgpu.h"
#include "machine.h"

inline const MCOperandInfo &operandInfo(const MCInstrDesc &Desc, unsigned Position) {
  return *(Desc.operands().begin() + Position);
}

// The bits of MCInstrDesc::Flags move between releases. The keys are the names of the traits.
inline std::string flagBits() {
  Json Bits;
  Bits.set("variadic", MCID::Variadic).set("variadicOperandsAreDefs", MCID::VariadicOpsAreDefs);
  Bits.set("optionalDef", MCID::HasOptionalDef).set("pseudo", MCID::Pseudo);
  Bits.set("return", MCID::Return).set("call", MCID::Call).set("barrier", MCID::Barrier);
  Bits.set("terminator", MCID::Terminator).set("branch", MCID::Branch).set("indirectBranch", MCID::IndirectBranch);
  Bits.set("compare", MCID::Compare).set("moveImmediate", MCID::MoveImm).set("moveRegister", MCID::MoveReg);
  Bits.set("mayLoad", MCID::MayLoad).set("mayStore", MCID::MayStore).set("sideEffects", MCID::UnmodeledSideEffects);
  Bits.set("commutable", MCID::Commutable).set("convergent", MCID::Convergent);
  Bits.set("extraSrcRegAllocReq", MCID::ExtraSrcRegAllocReq).set("extraDefRegAllocReq", MCID::ExtraDefRegAllocReq);
#if RELEASE >= 9
  Bits.set("mayRaiseFPException", MCID::MayRaiseFPException);
#endif
#if RELEASE >= 10
  Bits.set("preISel", MCID::PreISelOpcode);
#endif
#if RELEASE >= 15
  Bits.set("meta", MCID::Meta);
#endif
  return Bits.object();
}

inline std::string operands(const MCInstrDesc &Desc, const std::vector<int> &NameIds) {
  Json All;
  for (unsigned Position = 0; Position < Desc.getNumOperands(); ++Position) {
    const MCOperandInfo &Info = operandInfo(Desc, Position);
    Json Operand;
    Operand.add(Info.OperandType).add(NameIds[Position]).add(Desc.getOperandConstraint(Position, MCOI::TIED_TO));
    Operand.add(Desc.getOperandConstraint(Position, MCOI::EARLY_CLOBBER) >= 0);
    All.add(Operand.add(Info.isPredicate() || Info.isOptionalDef()).list());
  }
  return All.list();
}

inline std::string mnemonic(MCInstPrinter &Printer, unsigned Opcode) {
  MCInst Instruction;
  Instruction.setOpcode(Opcode);
#if RELEASE >= 20
  const char *Text = Printer.getMnemonic(Instruction).first;
#elif RELEASE >= 12
  const char *Text = Printer.getMnemonic(&Instruction).first;
#else
  const char *Text = nullptr;
#endif
  return quote(Text ? StringRef(Text).trim() : "");
}

inline std::string opcodes(const Machine &M) {
  const TargetInstrInfo &Info = *M.Instructions;
  std::vector<std::vector<int>> NameIds;
  for (unsigned Opcode = 0; Opcode < Info.getNumOpcodes(); ++Opcode)
    NameIds.emplace_back(Info.get(Opcode).getNumOperands(), -1);
  if (M.isAmdgpu())
    findOperandNameIds(NameIds);
  std::unique_ptr<MCInstPrinter> Printer(
      M.Backend->createMCInstPrinter(M.TargetTriple, 0, *M.TM->getMCAsmInfo(), Info, *M.Registers));

  Json All;
  for (unsigned Opcode = 0; Opcode < Info.getNumOpcodes(); ++Opcode) {
    const MCInstrDesc &Desc = Info.get(Opcode);
#if RELEASE >= 16
    ArrayRef<MCPhysReg> Defs = Desc.implicit_defs(), Uses = Desc.implicit_uses();
#else
    ArrayRef<MCPhysReg> Defs(Desc.getImplicitDefs(), Desc.getNumImplicitDefs());
    ArrayRef<MCPhysReg> Uses(Desc.getImplicitUses(), Desc.getNumImplicitUses());
#endif
    Json Entry;
    Entry.set("name", quote(Info.getName(Opcode))).set("defCount", Desc.getNumDefs()).set("bytes", Desc.getSize());
    Entry.set("flags", hex(Desc.Flags)).set("targetFlags", hex(Desc.TSFlags));
    Entry.set("operands", operands(Desc, NameIds[Opcode]));
    Entry.set("implicitDefs", numberList(Defs)).set("implicitUses", numberList(Uses));
    if (M.isAmdgpu())
      addAmdgpuFacts(Entry.set("mnemonic", mnemonic(*Printer, Opcode)), Opcode);
    All.add(Entry.object());
  }
  return All.list();
}

inline std::string intrinsics(LLVMContext &Context) {
  Json All;
  for (unsigned Number = 1; Number < Intrinsic::num_intrinsics; ++Number) {
    Intrinsic::ID Id = Intrinsic::ID(Number);
#if RELEASE >= 21
    AttributeSet Attributes = Intrinsic::getFnAttributes(Context, Id);
#elif RELEASE >= 14
    AttributeSet Attributes = Intrinsic::getAttributes(Context, Id).getFnAttrs();
#else
    AttributeSet Attributes = Intrinsic::getAttributes(Context, Id).getFnAttributes();
#endif
    Json Entry;
#if RELEASE >= 13
    Entry.set("name", quote(Intrinsic::getBaseName(Id)));
#else
    Entry.set("name", quote(Intrinsic::getName(Id, None)));
#endif
#if RELEASE >= 16
    Entry.flag("accessesMemory", !Attributes.getMemoryEffects().doesNotAccessMemory());
#else
    Entry.flag("accessesMemory", !Attributes.hasAttribute(Attribute::ReadNone));
#endif
    Entry.flag("convergent", Attributes.hasAttribute(Attribute::Convergent));
    All.add(Entry.flag("overloaded", Intrinsic::isOverloaded(Id)).object());
  }
  return All.list();
}
