// For tests that need what Windows lacks: modes and owners, signals, a shell, or scripts that start with `#!`.
// There they are listed as pending.
const isWindows = process.platform === 'win32';

export const itOnPosix = isWindows ? it.skip : it;
export const describeOnPosix = isWindows ? describe.skip : describe;
