import { wordSet } from '../syntax/text';

/** What `-run-pass` takes, in some release: the machine passes of AMDGPU and those of all targets. */
export const LLC_PASSES = wordSet(`none
  RegUsageInfoCollector amdgpu-asm-printer amdgpu-global-isel-divergence-lowering amdgpu-insert-delay-alu amdgpu-isel
  amdgpu-lower-vgpr-encoding amdgpu-mark-last-scratch-load amdgpu-nsa-reassign amdgpu-postlegalizer-combiner
  amdgpu-pre-ra-long-branch-reg amdgpu-pre-ra-optimizations amdgpu-prelegalizer-combiner
  amdgpu-preload-kern-arg-prolog amdgpu-prepare-agpr-alloc amdgpu-print-rp amdgpu-regbank-combiner
  amdgpu-regbank-select amdgpu-regbanklegalize amdgpu-regbanks-reassign amdgpu-regbankselect amdgpu-reserve-wwm-regs
  amdgpu-resource-usage amdgpu-rewrite-agpr-copy-mfma amdgpu-set-wave-priority amdgpu-wait-sgpr-hazards
  amdgpustructurizer bbsections-prepare block-placement branch-folder branch-relaxation break-false-deps cfi-fixup
  cfi-instr-inserter codegenprepare complex-deinterleaving dead-mi-elimination detect-dead-lanes early-ifcvt
  early-machinelicm early-tailduplication expand-isel-pseudos fentry-insert finalize-isel finalize-mi-bundles
  fixup-statepoint-caller-saved funclet-layout gcn-create-vopd gcn-dpp-combine greedy if-converter
  implicit-null-checks init-undef instruction-select legalizer livedebugvalues livedebugvars liveintervals livevars
  localizer localstackalloc lrshrink machine-block-freq machine-branch-prob machine-combiner machine-cp machine-cse
  machine-cycles machine-domfrontier machine-latecleanup machine-loops machine-opt-remark-emitter machine-outliner
  machine-sanmd machine-scheduler machine-sink machine-trace-metrics machine-uniformity machinedomtree machinelicm
  machinemoduleinfo machinepostdomtree machineverifier mir-canonicalizer mir-debugify mir-namer mir-strip-debug none
  opt-phis patchable-function peephole-opt phi-node-elimination pipeliner post-RA-hazard-rec post-RA-sched
  postmisched postra-machine-sink postrapseudos processimpdefs prologepilog reaching-deps-analysis
  reaching-defs-analysis reg-usage-info
  reg-usage-propagation regalloc-evict regalloc-priority regallocbasic regallocfast regallocscoringpass regbankselect
  register-coalescer remove-loads-into-fake-uses removeredundantdebugvalues rename-independent-subregs
  rewrite-partial-reg-uses shadow-stack-gc-lowering shrink-wrap si-annotate-control-flow si-fix-sgpr-copies
  si-fix-vgpr-copies si-fixup-vector-isel si-fold-operands si-form-memory-clauses si-i1-copies si-img-init
  si-insert-hard-clauses si-insert-skips si-insert-waitcnts si-late-branch-lowering si-load-store-opt
  si-lower-control-flow si-lower-sgpr-spills si-lower-wwm-copies si-memory-legalizer si-mode-register
  si-opt-vgpr-liverange si-optimize-exec-masking si-optimize-exec-masking-pre-ra si-peephole-sdwa si-post-ra-bundler
  si-pre-allocate-wwm-regs si-pre-emit-peephole si-remove-short-exec-branches si-shrink-instructions si-wqm
  simple-register-coalescing spill-code-placement stack-coloring stack-frame-layout stack-slot-coloring
  stackmap-liveness tailduplication twoaddressinstruction type-promotion unpack-mi-bundles
  unreachable-mbb-elimination virtregmap virtregrewriter xray-instrumentation`);
