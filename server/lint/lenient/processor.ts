import type { RuleContext } from '../../verify/rule';

/** Whether the file or the user names the processor. llc's default is no more a choice than our guess is. */
export function isProcessorNamed({ fn, subtarget, target }: RuleContext): boolean {
  return (
    !fn.context.guessed &&
    subtarget.cpu !== '' &&
    !subtarget.cpu.startsWith('generic') &&
    target.processorNames().includes(subtarget.cpu)
  );
}
