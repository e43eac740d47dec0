// Functions of the AMDGPU back end that no installed header declares. They are weak, so one that a release lacks,
// or declares otherwise, is a null pointer; the tests of the tables notice when one goes missing.
#pragma once
#include "json.h"

#define WEAK __attribute__((weak))
#define OPCODE_MAPS(X)                                                                                                 \
  X(getVOPe32) X(getVOPe64) X(getCommuteRev) X(getCommuteOrig) X(getSOPKOp) X(getSDWAOp) X(getBasicFromSDWAOp)         \
  X(getDPPOp32) X(getDPPOp64) X(getGlobalSaddrOp) X(getGlobalVaddrOp) X(getFlatScratchInstSSfromSV)                    \
  X(getMFMAEarlyClobberOp)
#define OPCODE_TESTS(X) X(isTrue16Inst) X(isVOPD)

namespace llvm {
namespace AMDGPU {
#if RELEASE >= 21
enum class OpName : unsigned;
#else
using OpName = uint16_t;
#endif
// Each comes in two widths, since a build with more than 65,535 opcodes needs the wider.
#define X(Name) WEAK int Name(uint16_t); WEAK int Name(uint32_t);
OPCODE_MAPS(X)
#undef X
WEAK int16_t getNamedOperandIdx(uint16_t, OpName);
WEAK int16_t getNamedOperandIdx(uint32_t, OpName);
#define X(Name) WEAK bool Name(unsigned);
OPCODE_TESTS(X)
#undef X
// Return types are no part of a mangled name, so these records are read as bytes.
WEAK const uint8_t *getMIMGInfo(unsigned);
WEAK const uint8_t *getMIMGBaseOpcodeInfo(unsigned);
} // namespace AMDGPU
} // namespace llvm

// SIInstrInfo::pseudoToMCOpcode, with `this` as its first argument.
WEAK int encodedOpcode(const TargetInstrInfo *, int) asm("_ZNK4llvm11SIInstrInfo16pseudoToMCOpcodeEi");

// A map answers -1 for no row, and all ones for a row without that column.
inline int mapOpcode(int (*Narrow)(uint16_t), int (*Wide)(uint32_t), unsigned Opcode) {
  int Result = Narrow ? Narrow(Opcode) : Wide ? Wide(Opcode) : -1;
  return Narrow && Result == UINT16_MAX ? -1 : Result;
}

inline int namedOperandPosition(unsigned Opcode, unsigned Id) {
  int16_t (*Narrow)(uint16_t, AMDGPU::OpName) = AMDGPU::getNamedOperandIdx;
  int16_t (*Wide)(uint32_t, AMDGPU::OpName) = AMDGPU::getNamedOperandIdx;
  if (!Narrow && !Wide)
    report_fatal_error("this LLVM does not export AMDGPU::getNamedOperandIdx");
  return Narrow ? Narrow(Opcode, AMDGPU::OpName(Id)) : Wide(Opcode, AMDGPU::OpName(Id));
}

// Fills in the name id of each operand. The number of ids is not exported, but the first one too many reads the
// next row of LLVM's table, and so claims a position that is taken.
inline void findOperandNameIds(std::vector<std::vector<int>> &Ids) {
  for (unsigned Id = 0; Id <= UINT8_MAX; ++Id) {
    std::vector<int *> Claimed;
    for (unsigned Opcode = 0; Opcode < Ids.size(); ++Opcode) {
      int Position = namedOperandPosition(Opcode, Id);
      if (Position == -1)
        continue;
      if (Position < 0 || Position >= (int)Ids[Opcode].size() || Ids[Opcode][Position] != -1)
        return;
      Claimed.push_back(&Ids[Opcode][Position]);
    }
    for (int *Operand : Claimed)
      *Operand = Id;
  }
  report_fatal_error("the table of operand names has no end");
}

// The record holds its opcode, its base opcode, an encoding and the two sizes. Opcodes are as wide as in the maps.
inline std::string imageFacts(const uint8_t *Record) {
  int (*WideMap)(uint32_t) = AMDGPU::getVOPe32;
  const uint8_t *Base = Record + (WideMap ? 4 : 2);
  const uint8_t *Sizes = Base + (WideMap ? 4 : 2) + 1;
  const uint8_t *Fact = AMDGPU::getMIMGBaseOpcodeInfo(Base[0] | Base[1] << 8) + sizeof(uint32_t);
  Json Image;
  Image.set("dataDwords", Sizes[0]).set("addressDwords", Sizes[1]);
  Image.flag("store", Fact[0]).flag("atomic", Fact[1]).flag("sampler", Fact[3]);
  Image.set("extraArguments", Fact[5]).flag("gradients", Fact[6]);
  Fact += 7;
  Image.flag("g16", RELEASE >= 11 && *Fact++);
  return Image.flag("coordinates", Fact[0]).flag("lodOrClampOrMip", Fact[1]).object();
}

inline void addAmdgpuFacts(Json &Entry, unsigned Opcode) {
  Json Maps, Tests;
#define X(Name)                                                                                                        \
  if (mapOpcode(AMDGPU::Name, AMDGPU::Name, Opcode) >= 0)                                                              \
    Maps.set(#Name, mapOpcode(AMDGPU::Name, AMDGPU::Name, Opcode));
  OPCODE_MAPS(X)
#undef X
#define X(Name)                                                                                                        \
  if (AMDGPU::Name && AMDGPU::Name(Opcode))                                                                            \
    Tests.add(quote(#Name));
  OPCODE_TESTS(X)
#undef X
  Entry.set("maps", Maps.object()).set("tests", Tests.list());
  if (const uint8_t *Record = AMDGPU::getMIMGInfo ? AMDGPU::getMIMGInfo(Opcode) : nullptr)
    Entry.set("image", imageFacts(Record));
}
