/** The commands that the VS Code extension registers. */
export const Command = {
  previewPass: 'mir-lsp.previewPass',
  selectTarget: 'mir-lsp.selectTarget',
  showFunctionView: 'mir-lsp.showFunctionView',
  verifyWithLlc: 'mir-lsp.verifyWithLlc',
  runWithLlc: 'mir-lsp.runWithLlc',
  runTest: 'mir-lsp.runTest',
  updateChecks: 'mir-lsp.updateChecks',
  logWithLlc: 'mir-lsp.logWithLlc',
  readAsLog: 'mir-lsp.readAsLog',
  openLog: 'mir-lsp.openLog',
  diffDump: 'mir-lsp.diffDump',
  showDump: 'mir-lsp.showDump',
  previousChange: 'mir-lsp.previousChange',
  nextChange: 'mir-lsp.nextChange',
  showHistory: 'mir-lsp.showHistory',
  extractDump: 'mir-lsp.extractDump',
  makeTables: 'mir-lsp.makeTables',
  restartServer: 'mir-lsp.restartServer',
} as const;

/** The passes that the server runs itself, by llc's names. */
export const PASS_NAMES = [
  'si-load-store-opt',
  'si-shrink-instructions',
  'si-fold-operands',
  'si-insert-waitcnts',
  'post-RA-hazard-rec',
] as const;
export type PassName = (typeof PASS_NAMES)[number];
