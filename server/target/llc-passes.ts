// The machine passes of AMDGPU and those of all targets, in some release.
import { wordSet } from '../syntax/text';

const IN_BOTH_MANAGERS = `
  amdgpu-insert-delay-alu amdgpu-isel amdgpu-lower-vgpr-encoding amdgpu-mark-last-scratch-load amdgpu-nsa-reassign
  amdgpu-pre-ra-long-branch-reg amdgpu-pre-ra-optimizations amdgpu-preload-kern-arg-prolog amdgpu-prepare-agpr-alloc
  amdgpu-reserve-wwm-regs amdgpu-rewrite-agpr-copy-mfma amdgpu-set-wave-priority amdgpu-wait-sgpr-hazards
  block-placement branch-folder branch-relaxation dead-mi-elimination detect-dead-lanes early-ifcvt
  early-machinelicm early-tailduplication fentry-insert finalize-isel fixup-statepoint-caller-saved gcn-create-vopd
  gcn-dpp-combine greedy init-undef localstackalloc machine-cp machine-cse machine-latecleanup machine-sanmd
  machine-scheduler machine-sink machinelicm opt-phis patchable-function peephole-opt phi-node-elimination
  post-RA-hazard-rec post-RA-sched postmisched postra-machine-sink reg-usage-propagation regallocfast
  register-coalescer remove-loads-into-fake-uses rename-independent-subregs shrink-wrap si-annotate-control-flow
  si-fix-sgpr-copies si-fix-vgpr-copies si-fold-operands si-form-memory-clauses si-i1-copies si-insert-hard-clauses
  si-insert-waitcnts si-late-branch-lowering si-load-store-opt si-lower-control-flow si-lower-sgpr-spills
  si-lower-wwm-copies si-memory-legalizer si-mode-register si-opt-vgpr-liverange si-optimize-exec-masking
  si-optimize-exec-masking-pre-ra si-peephole-sdwa si-post-ra-bundler si-pre-allocate-wwm-regs si-pre-emit-peephole
  si-shrink-instructions si-wqm stack-coloring stack-frame-layout stack-slot-coloring tailduplication
  unreachable-mbb-elimination xray-instrumentation`;

/** What `-run-pass` takes. */
export const LLC_PASSES = wordSet(`${IN_BOTH_MANAGERS}
  RegUsageInfoCollector amdgpu-asm-printer amdgpu-global-isel-divergence-lowering amdgpu-postlegalizer-combiner
  amdgpu-prelegalizer-combiner amdgpu-print-rp amdgpu-regbank-combiner amdgpu-regbank-select amdgpu-regbanklegalize
  amdgpu-regbanks-reassign amdgpu-regbankselect amdgpu-resource-usage amdgpustructurizer bbsections-prepare
  break-false-deps cfi-fixup cfi-instr-inserter codegenprepare complex-deinterleaving expand-isel-pseudos
  finalize-mi-bundles funclet-layout if-converter implicit-null-checks instruction-select legalizer livedebugvalues
  livedebugvars liveintervals livevars localizer lrshrink machine-block-freq machine-branch-prob machine-combiner
  machine-cycles machine-domfrontier machine-loops machine-opt-remark-emitter machine-outliner machine-trace-metrics
  machine-uniformity machinedomtree machinemoduleinfo machinepostdomtree machineverifier mir-canonicalizer
  mir-debugify mir-namer mir-strip-debug none pipeliner postrapseudos processimpdefs prologepilog
  reaching-defs-analysis reaching-deps-analysis reg-usage-info regalloc-evict regalloc-priority regallocbasic
  regallocscoringpass regbankselect removeredundantdebugvalues rewrite-partial-reg-uses shadow-stack-gc-lowering
  si-fixup-vector-isel si-img-init si-insert-skips si-remove-short-exec-branches simple-register-coalescing
  spill-code-placement stackmap-liveness twoaddressinstruction type-promotion unpack-mi-bundles virtregmap
  virtregrewriter`);

/** What `-passes` takes. */
export const NEW_PM_PASSES = wordSet(`${IN_BOTH_MANAGERS}
  amdgpu-rewrite-partial-reg-uses block-placement-stats gc-empty-basic-blocks post-ra-pseudos process-imp-defs
  prolog-epilog reg-usage-collector remove-redundant-debug-values two-address-instruction
  verify<machine-trace-metrics> virt-reg-rewriter`);
