// Registers, their classes, sub-register indices, banks and masks. MIR spells all but the indices in lower case.
#pragma once
#include "json.h"

inline std::string lowerCase(StringRef Name) { return quote(Name.lower()); }

inline std::string registers(const TargetRegisterInfo &Info) {
  Json All;
  All.add(R"({"name":"noreg","encoding":0,"hasDwarfNumber":false,"parts":[],"units":[]})");
  for (unsigned Number = 1; Number < Info.getNumRegs(); ++Number) {
    Json Entry, Parts, Units;
    for (MCSubRegIndexIterator Part(Number, &Info); Part.isValid(); ++Part)
      Parts.add(Part.getSubRegIndex()).add((unsigned)Part.getSubReg());
#if RELEASE >= 17
    for (auto Unit : Info.regunits(Number))
      Units.add((unsigned)Unit);
#else
    for (MCRegUnitIterator Unit(Number, &Info); Unit.isValid(); ++Unit)
      Units.add(*Unit);
#endif
    Entry.set("name", lowerCase(Info.getName(Number))).set("encoding", Info.getEncodingValue(Number));
    Entry.flag("hasDwarfNumber", Info.getDwarfRegNum(Number, true) >= 0);
    All.add(Entry.set("parts", Parts.list()).set("units", Units.list()).object());
  }
  return All.list();
}

// `Whole` is a class whose members all have the part.
inline const TargetRegisterClass *partClass(const TargetRegisterInfo &Info, const TargetRegisterClass *Whole,
                                            unsigned Index) {
  // Lane mask classes are passed over: they are one bit wide, or come after a class with the same members.
#if RELEASE >= 16
  const TargetRegisterClass *Known = Info.getSubRegisterClass(Whole, Index);
  if (Known && Info.getRegSizeInBits(*Known) > 1)
    return Known;
#endif
  const TargetRegisterClass *Best = nullptr;
  for (const TargetRegisterClass *Class : Info.regclasses())
    if (Info.getRegSizeInBits(*Class) > 1 && Info.getMatchingSuperRegClass(Whole, Class, Index) == Whole &&
        (!Best || (Best->hasSubClass(Class) && Class->getNumRegs() < Best->getNumRegs())))
      Best = Class;
  return Best;
}

inline std::string classes(const TargetRegisterInfo &Info) {
  Json All;
  for (const TargetRegisterClass *Class : Info.regclasses()) {
    Json Entry, Subclasses, Parts;
    for (const TargetRegisterClass *Other : Info.regclasses())
      if (Class->hasSubClassEq(Other))
        Subclasses.add(Other->getID());
    for (unsigned Index = 1; Index < Info.getNumSubRegIndices(); ++Index) {
      const TargetRegisterClass *Whole = Info.getSubClassWithSubReg(Class, Index);
      if (!Whole)
        continue;
      const TargetRegisterClass *Part = partClass(Info, Whole, Index);
      Parts.add(Json().add(Index).add(Whole->getID()).add(Part ? (int)Part->getID() : -1).list());
    }
    Entry.set("name", lowerCase(Info.getRegClassName(Class))).set("bits", (unsigned)Info.getRegSizeInBits(*Class));
    Entry.flag("allocatable", Class->isAllocatable()).set("laneMask", hex(Class->getLaneMask().getAsInteger()));
    Entry.set("members", numberList(*Class)).set("subclasses", Subclasses.list());
    All.add(Entry.set("parts", Parts.list()).object());
  }
  return All.list();
}

// Index 0 is the whole register and is left out.
inline std::string subRegIndices(const TargetRegisterInfo &Info) {
  Json All;
  for (unsigned Index = 1; Index < Info.getNumSubRegIndices(); ++Index) {
    Json Entry;
    Entry.set("name", quote(Info.getSubRegIndexName(Index)));
    Entry.set("offset", (int16_t)Info.getSubRegIdxOffset(Index)).set("bits", (int16_t)Info.getSubRegIdxSize(Index));
    All.add(Entry.set("laneMask", hex(Info.getSubRegIndexLaneMask(Index).getAsInteger())).object());
  }
  return All.list();
}

inline std::string banks(const TargetSubtargetInfo &Subtarget) {
  Json All;
  const RegisterBankInfo *Info = Subtarget.getRegBankInfo();
  for (unsigned Number = 0; Info && Number < Info->getNumRegBanks(); ++Number) {
    const RegisterBank &Bank = Info->getRegBank(Number);
    Json Covered;
    for (const TargetRegisterClass *Class : Subtarget.getRegisterInfo()->regclasses())
      if (Bank.covers(*Class))
        Covered.add(Class->getID());
    All.set(StringRef(Bank.getName()).lower(), Covered.list());
  }
  return All.object();
}

inline std::string registerMasks(const TargetRegisterInfo &Info) {
  Json All;
  for (unsigned Mask = 0; Mask < Info.getRegMasks().size(); ++Mask) {
    Json Preserved;
    for (unsigned Number = 1; Number < Info.getNumRegs(); ++Number)
      if (!MachineOperand::clobbersPhysReg(Info.getRegMasks()[Mask], Number))
        Preserved.add(Number);
    All.set(StringRef(Info.getRegMaskNames()[Mask]).lower(), Preserved.list());
  }
  return All.object();
}
