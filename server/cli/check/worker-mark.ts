/** Set in the environment of a worker thread. Asking `node:worker_threads` instead would slow every start. */
export const WORKER_MARK = 'MIR_LSP_WORKER';
