// A target machine with empty functions: the only public way to a subtarget's instruction and register info.
#pragma once
#include "llvm.h"

struct Machine {
  LLVMContext Context;
  Module Unit{"unit", Context};
  Triple TargetTriple;
  const Target *Backend;
  std::unique_ptr<TargetMachine> TM;
  std::unique_ptr<MachineModuleInfo> MMI;
  MachineFunction *MF;
  const TargetSubtargetInfo *Subtarget;
  const TargetInstrInfo *Instructions;
  const TargetRegisterInfo *Registers;

  Machine(StringRef TripleName, StringRef Cpu, StringRef Features) : TargetTriple(TripleName) {
    std::string Error;
    Backend = TargetRegistry::lookupTarget("", TargetTriple, Error);
    if (!Backend)
      report_fatal_error(Twine(Error));
#if RELEASE >= 21
    TM.reset(Backend->createTargetMachine(TargetTriple, Cpu, Features, TargetOptions(), Reloc::PIC_));
#else
    TM.reset(Backend->createTargetMachine(TripleName, Cpu, Features, TargetOptions(), Reloc::PIC_));
#endif
    Unit.setDataLayout(TM->createDataLayout());
#if RELEASE >= 20
    MMI.reset(new MachineModuleInfo(TM.get()));
#else
    MMI.reset(new MachineModuleInfo(static_cast<LLVMTargetMachine *>(TM.get())));
#endif
#if RELEASE <= 9
    MMI->doInitialization(Unit);
#endif
    MF = &addFunction(CallingConv::C);
    Subtarget = &MF->getSubtarget();
    Instructions = Subtarget->getInstrInfo();
    Registers = Subtarget->getRegisterInfo();
  }

  bool isAmdgpu() const { return TargetTriple.getArchName().substr(0, 4) == "amdg"; }

  MachineFunction &addFunction(CallingConv::ID Convention) {
    FunctionType *Signature = FunctionType::get(Type::getVoidTy(Context), false);
    Function *F = Function::Create(Signature, Function::ExternalLinkage, "f", &Unit);
    F->setCallingConv(Convention);
    // The smallest work group has the largest register budget.
    F->addFnAttr("amdgpu-flat-work-group-size", "1,1");
    MachineFunction &Result = MMI->getOrCreateMachineFunction(*F);
    // AArch64 reserves a frame pointer until it knows this size.
    Result.getFrameInfo().setMaxCallFrameSize(0);
    // The MIR parser freezes them too, and some operand classes depend on that.
#if RELEASE >= 19
    Result.getRegInfo().freezeReservedRegs();
#else
    Result.getRegInfo().freezeReservedRegs(Result);
#endif
    return Result;
  }
};
