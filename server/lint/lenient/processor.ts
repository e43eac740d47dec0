import type { RuleContext } from '../../verify/rule';

/** The name for messages. With several processors, the finding itself says which are meant. */
export function processorName({ fn, subtarget }: RuleContext): string {
  return fn.context.subtargets.length === 1 ? subtarget.cpu : 'the processor';
}

/** Whether the file or the user names the processor. llc's default is no more a choice than our guess is. */
export function isProcessorNamed({ fn, subtarget, target }: RuleContext): boolean {
  return (
    !fn.context.guessed &&
    subtarget.cpu !== '' &&
    !subtarget.cpu.startsWith('generic') &&
    target.processorNames().includes(subtarget.cpu)
  );
}
