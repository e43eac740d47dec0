// Banners of LLVM 12 and older, of the verifier and of the new pass manager do not give a pass's argument.
import type { Banner } from './model';

/** What `-run-pass` takes, the old manager's name, and the new one's class. As llc 22 and llc 11 print them. */
const PASSES: readonly (readonly [argument: string, ...names: string[]])[] = [
  ['amdgpu-isel', 'AMDGPU DAG->DAG Pattern Instruction Selection', 'SelectionDAGISelPass'],
  ['si-fix-sgpr-copies', 'SI Fix SGPR copies', 'SIFixSGPRCopiesPass'],
  ['si-i1-copies', 'SI Lower i1 Copies', 'SILowerI1CopiesPass'],
  ['finalize-isel', 'Finalize ISel and expand pseudo-instructions', 'FinalizeISelPass'],
  ['early-tailduplication', 'Early Tail Duplication', 'EarlyTailDuplicatePass'],
  ['opt-phis', 'Optimize machine instruction PHIs', 'OptimizePHIsPass'],
  ['slotindexes', 'Slot index numbering'],
  ['stack-coloring', 'Merge disjoint stack slots', 'StackColoringPass'],
  ['localstackalloc', 'Local Stack Slot Allocation', 'LocalStackSlotAllocationPass'],
  ['dead-mi-elimination', 'Remove dead machine instructions', 'DeadMachineInstructionElimPass'],
  ['early-machinelicm', 'Early Machine Loop Invariant Code Motion', 'EarlyMachineLICMPass'],
  ['machine-cse', 'Machine Common Subexpression Elimination', 'MachineCSEPass'],
  ['machine-sink', 'Machine code sinking', 'MachineSinkingPass'],
  ['peephole-opt', 'Peephole Optimizations', 'PeepholeOptimizerPass'],
  ['si-fold-operands', 'SI Fold Operands', 'SIFoldOperandsPass'],
  ['gcn-dpp-combine', 'GCN DPP Combine', 'GCNDPPCombinePass'],
  ['si-load-store-opt', 'SI Load Store Optimizer', 'SILoadStoreOptimizerPass'],
  ['si-peephole-sdwa', 'SI Peephole SDWA', 'SIPeepholeSDWAPass'],
  ['si-shrink-instructions', 'SI Shrink Instructions', 'SIShrinkInstructionsPass'],
  ['reg-usage-propagation', 'Register Usage Information Propagation', 'RegUsageInfoPropagationPass'],
  ['amdgpu-prepare-agpr-alloc', 'AMDGPU Prepare AGPR Alloc', 'AMDGPUPrepareAGPRAllocPass'],
  ['detect-dead-lanes', 'Detect Dead Lanes', 'DetectDeadLanesPass'],
  ['init-undef', 'Init Undef Pass', 'InitUndefPass'],
  ['processimpdefs', 'Process Implicit Definitions', 'ProcessImplicitDefsPass'],
  ['unreachable-mbb-elimination', 'Remove unreachable machine basic blocks', 'UnreachableMachineBlockElimPass'],
  ['livevars', 'Live Variable Analysis', 'LiveVariablesAnalysis'],
  ['si-opt-vgpr-liverange', 'SI Optimize VGPR LiveRange', 'SIOptimizeVGPRLiveRangePass'],
  ['phi-node-elimination', 'Eliminate PHI nodes for register allocation', 'PHIEliminationPass'],
  ['si-lower-control-flow', 'SI Lower control flow pseudo instructions', 'SILowerControlFlowPass'],
  ['twoaddressinstruction', 'Two-Address instruction pass', 'TwoAddressInstructionPass'],
  ['register-coalescer', 'Register Coalescer', 'RegisterCoalescerPass'],
  ['rename-independent-subregs', 'Rename Disconnected Subregister Components', 'RenameIndependentSubregsPass'],
  ['rewrite-partial-reg-uses', 'Rewrite Partial Register Uses', 'GCNRewritePartialRegUsesPass'],
  ['machine-scheduler', 'Machine Instruction Scheduler', 'MachineSchedulerPass'],
  ['amdgpu-pre-ra-optimizations', 'AMDGPU Pre-RA optimizations', 'GCNPreRAOptimizationsPass'],
  ['si-wqm', 'SI Whole Quad Mode', 'SIWholeQuadModePass'],
  ['si-optimize-exec-masking-pre-ra', 'SI optimize exec mask operations pre-RA', 'SIOptimizeExecMaskingPreRAPass'],
  ['si-form-memory-clauses', 'SI Form memory clauses', 'SIFormMemoryClausesPass'],
  ['amdgpu-pre-ra-long-branch-reg', 'AMDGPU Pre-RA Long Branch Reg', 'GCNPreRALongBranchRegPass'],
  ['greedy', 'Greedy Register Allocator', 'RAGreedyPass'],
  ['virtregrewriter', 'Virtual Register Rewriter', 'VirtRegRewriterPass'],
  ['stack-slot-coloring', 'Stack Slot Coloring', 'StackSlotColoringPass'],
  ['si-lower-sgpr-spills', 'SI lower SGPR spill instructions', 'SILowerSGPRSpillsPass'],
  ['si-pre-allocate-wwm-regs', 'SI Pre-allocate WWM Registers', 'SIPreAllocateWWMRegsPass'],
  ['si-lower-wwm-copies', 'SI Lower WWM Copies', 'SILowerWWMCopiesPass'],
  ['amdgpu-reserve-wwm-regs', 'AMDGPU Reserve WWM Registers', 'AMDGPUReserveWWMRegsPass'],
  ['amdgpu-nsa-reassign', 'GCN NSA Reassign', 'GCNNSAReassignPass'],
  ['amdgpu-rewrite-agpr-copy-mfma', 'AMDGPU Rewrite AGPR-Copy-MFMA'],
  ['amdgpu-mark-last-scratch-load', 'AMDGPU Mark Last Scratch Load', 'AMDGPUMarkLastScratchLoadPass'],
  ['machine-cp', 'Machine Copy Propagation Pass', 'MachineCopyPropagationPass'],
  ['machinelicm', 'Machine Loop Invariant Code Motion', 'MachineLICMPass'],
  ['si-fix-vgpr-copies', 'SI Fix VGPR copies', 'SIFixVGPRCopiesPass'],
  ['si-optimize-exec-masking', 'SI optimize exec mask operations', 'SIOptimizeExecMaskingPass'],
  ['removeredundantdebugvalues', 'Remove Redundant DEBUG_VALUE analysis', 'RemoveRedundantDebugValuesPass'],
  ['fixup-statepoint-caller-saved', 'Fixup Statepoint Caller Saved', 'FixupStatepointCallerSavedPass'],
  ['postra-machine-sink', 'PostRA Machine Sink', 'PostRAMachineSinkingPass'],
  ['shrink-wrap', 'Shrink Wrapping analysis', 'ShrinkWrapPass'],
  ['prologepilog', 'Prologue/Epilogue Insertion & Frame Finalization', 'PrologEpilogInserterPass'],
  ['machine-latecleanup', 'Machine Late Instructions Cleanup Pass', 'MachineLateInstrsCleanupPass'],
  ['branch-folder', 'Control Flow Optimizer', 'BranchFolderPass'],
  ['tailduplication', 'Tail Duplication', 'TailDuplicatePass'],
  ['postrapseudos', 'Post-RA pseudo instruction expansion pass', 'ExpandPostRAPseudosPass'],
  ['si-post-ra-bundler', 'SI post-RA bundler', 'SIPostRABundlerPass'],
  ['postmisched', 'PostRA Machine Instruction Scheduler', 'PostMachineSchedulerPass'],
  ['block-placement', 'Branch Probability Basic Block Placement', 'MachineBlockPlacementPass'],
  ['fentry-insert', 'Insert fentry calls', 'FEntryInserterPass'],
  ['xray-instrumentation', 'Insert XRay ops', 'XRayInstrumentationPass'],
  ['gcn-create-vopd', 'GCN Create VOPD Instructions', 'GCNCreateVOPDPass'],
  ['si-memory-legalizer', 'SI Memory Legalizer', 'SIMemoryLegalizerPass'],
  ['si-insert-waitcnts', 'SI insert wait instructions', 'SIInsertWaitcntsPass'],
  ['si-mode-register', 'Insert required mode register values', 'SIModeRegisterPass'],
  ['si-insert-hard-clauses', 'SI Insert Hard Clauses', 'SIInsertHardClausesPass'],
  ['si-late-branch-lowering', 'SI Final Branch Preparation', 'SILateBranchLoweringPass'],
  ['si-pre-emit-peephole', 'SI peephole optimizations', 'SIPreEmitPeepholePass'],
  ['post-RA-hazard-rec', 'Post RA hazard recognizer', 'PostRAHazardRecognizerPass'],
  ['amdgpu-wait-sgpr-hazards', 'AMDGPU Insert waits for SGPR read hazards', 'AMDGPUWaitSGPRHazardsPass'],
  ['amdgpu-lower-vgpr-encoding', 'AMDGPU Lower VGPR Encoding', 'AMDGPULowerVGPREncodingPass'],
  ['amdgpu-insert-delay-alu', 'AMDGPU Insert Delay ALU', 'AMDGPUInsertDelayAluPass'],
  ['branch-relaxation', 'Branch relaxation pass', 'BranchRelaxationPass'],
  ['RegUsageInfoCollector', 'Register Usage Information Collector Pass', 'RegUsageInfoCollectorPass'],
  ['remove-loads-into-fake-uses', 'Remove Loads Into Fake Uses', 'RemoveLoadsIntoFakeUsesPass'],
  ['livedebugvalues', 'Live DEBUG_VALUE analysis', 'LiveDebugValuesPass'],
  ['machine-sanmd', 'Machine Sanitizer Binary Metadata', 'MachineSanitizerBinaryMetadataPass'],
  ['amdgpu-preload-kern-arg-prolog', 'AMDGPU Preload Kernel Arguments Prolog', 'AMDGPUPreloadKernArgPrologPass'],
  ['stack-frame-layout', 'Stack Frame Layout Analysis', 'StackFrameLayoutAnalysisPass'],
  ['irtranslator', 'IRTranslator'],
  ['amdgpu-prelegalizer-combiner', 'AMDGPUPreLegalizerCombiner'],
  ['localizer', 'Localizer'],
  ['legalizer', 'Legalizer'],
  ['amdgpu-postlegalizer-combiner', 'AMDGPUPostLegalizerCombiner'],
  ['amdgpu-global-isel-divergence-lowering', 'AMDGPU GlobalISel divergence lowering'],
  ['regbankselect', 'RegBankSelect'],
  ['amdgpu-regbank-combiner', 'AMDGPURegBankCombiner'],
  ['instruction-select', 'InstructionSelect'],
  ['regallocfast', 'Fast Register Allocator'],
  ['si-fixup-vector-isel', 'SI Fixup Vector ISel'],
  ['si-img-init', 'SI Add IMG Init'],
  ['liveintervals', 'Live Interval Analysis'],
  ['simple-register-coalescing', 'Simple Register Coalescing'],
  ['virtregmap', 'Virtual Register Map'],
  ['liveregmatrix', 'Live Register Matrix'],
  ['livedebugvars', 'Debug Variable Analysis'],
  ['livestacks', 'Live Stack Slot Analysis'],
  ['amdgpu-regbanks-reassign', 'GCN RegBank Reassign'],
  ['post-RA-sched', 'Post RA top-down list latency scheduler'],
  ['si-remove-short-exec-branches', 'SI remove short exec branches'],
  ['si-insert-skips', 'SI insert s_cbranch_execz instructions'],
  ['machine-loops', 'Machine Natural Loop Construction', 'MachineLoopAnalysis'],
];

/** These have banners too, but only compute something for later passes. */
const ANALYSIS =
  /^(?:slotindexes|live(?:intervals|regmatrix|debugvars|stacks)|virtregmap|edge-bundles|spill-code-placement|(?:lazy-)?machine-(?:block-freq|cycles|loops|opt-remark-emitter|trace-metrics)|machine(?:post)?domtree|amdgpu-resource-usage|regallocscoringpass)$/;

const SELECTOR = /^(?:irtranslator|(?:amdgpu|x86|aarch64|riscv)-isel)$/;

let argumentsByName: ReadonlyMap<string, string> | undefined;

export function argumentOf(name: string): string | undefined {
  argumentsByName ??= new Map(PASSES.flatMap(([argument, ...names]) => names.map((each) => [each, argument])));
  return argumentsByName.get(/^RequireAnalysisPass<llvm::(\w+)/.exec(name)?.[1] ?? name);
}

/** Whether the pass before the banner has turned IR into machine code. */
export function followsSelection(banner: Banner | undefined): boolean {
  return (
    banner?.when === 'after' && (SELECTOR.test(banner.argument ?? '') || banner.name.endsWith('Instruction Selection'))
  );
}

export function isAnalysis(argument: string): boolean {
  return ANALYSIS.test(argument);
}
