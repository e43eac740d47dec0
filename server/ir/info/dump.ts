// Reads a function's facts from the lines of a dump that come before its first block.
import { nameAt, type Span } from '../../syntax/span';
import { UNKNOWN_INFO, type FunctionInfo, type FunctionLiveIn, type NumberedObject, type Property } from './model';

export const PROPERTY_WORDS: Readonly<Record<Exclude<Property, 'hasFakeUses'>, string>> = {
  isSSA: 'IsSSA',
  noPhis: 'NoPHIs',
  noVRegs: 'NoVRegs',
  tracksRegLiveness: 'TracksLiveness',
  legalized: 'Legalized',
  regBankSelected: 'RegBankSelected',
  selected: 'Selected',
  failedISel: 'FailedISel',
};
const FIRST_LINE = /# Machine code for function .*:([\w, ]*)$/m;
const FIRST_LABEL = /^(?:\d+B)?[\t ]*bb\.\d/m;
const FRAME_OBJECT = /fi#(-?\d+): (.*)/g;
const CONSTANT = /cp#(\d+): (.*), align=(\d+)/g;
const JUMP_TABLE = /%jump-table\.(\d+):.*/g;
const LIVE_INS = /Function Live Ins: .*/m;
const LIVE_IN = /(\$\w+)(?: in (%\w+))?/g;
/** By `TargetStackID`. */
const STACK_IDS = ['default', 'sgpr-spill', 'scalable-vector'];

export function infoFromDump(text: string): FunctionInfo {
  const preamble = text.slice(0, FIRST_LABEL.exec(text)?.index);
  const words = FIRST_LINE.exec(preamble)?.[1]?.match(/\w+/g) ?? ([] as string[]);
  return {
    ...UNKNOWN_INFO,
    properties: Object.fromEntries(Object.entries(PROPERTY_WORDS).map(([key, word]) => [key, words.includes(word)])),
    liveIns: liveIns(preamble),
    objects: {
      ...frameObjects(preamble),
      constant: numbered(preamble, CONSTANT, ([, , value, alignment]) => ({ value, alignment })),
      jumpTable: numbered(preamble, JUMP_TABLE, () => ({})),
    },
  };
}

function frameObjects(preamble: string): Pick<FunctionInfo['objects'], 'stack' | 'fixedStack'> {
  const all = [...numbered(preamble, FRAME_OBJECT, ([, , facts = '']) => frameObjectFacts(facts))];
  const fixed = all.filter(([index]) => index < 0);
  return {
    stack: new Map(all.filter(([index]) => index >= 0)),
    // The fixed objects count down from `fi#-1`, which has the highest id.
    fixedStack: new Map(fixed.map(([index, object]) => [fixed.length + index, object])),
  };
}

function frameObjectFacts(facts: string): Omit<NumberedObject, keyof Span> {
  const stackId = /^id=(\d+)/.exec(facts)?.[1];
  const location = /\[SP\+?(-?\d*)\]/.exec(facts)?.[1];
  return {
    type: facts.includes('variable sized') ? 'variable-sized' : facts.trimEnd().endsWith('dead') ? 'dead' : undefined,
    size: /size=(\d+)/.exec(facts)?.[1],
    alignment: /align=(\d+)/.exec(facts)?.[1],
    offset: location === '' ? '0' : location,
    stackId: stackId && (STACK_IDS[Number(stackId)] ?? stackId),
  };
}

function numbered(
  preamble: string,
  line: RegExp,
  factsOf: (match: RegExpExecArray) => Omit<NumberedObject, keyof Span>,
): Map<number, NumberedObject> {
  return new Map(
    Array.from(preamble.matchAll(line), (match) => [
      Number(match[1]),
      { start: match.index, end: match.index + match[0].length, ...factsOf(match) },
    ]),
  );
}

function liveIns(preamble: string): FunctionLiveIn[] {
  const line = LIVE_INS.exec(preamble);
  if (line === null) return [];
  return Array.from(line[0].matchAll(LIVE_IN), ({ 0: whole, 1: physical = '', 2: virtual, index }) => ({
    physical: nameAt(line.index + index, physical),
    virtual: virtual === undefined ? undefined : nameAt(line.index + index + whole.length - virtual.length, virtual),
  }));
}
