// What a log says about a compilation outside its dumps, written as the head of a `.mir` file would say it.
import { COMMAND_WORD } from '../container/document';
import { detached } from '../text';
import type { Compilation, LogText } from './model';

/** Of a longer module only the two ends are read, which hold the target and the attributes. */
const LONGEST_MODULE = 32 * 1024 * 1024;
const LEADING_COMMENTS = /^\uFEFF?((?:(?:#.*)?[\r\n])*)/;
const LONGEST_LEAD = 16 * 1024;
const MODULE_LINE = /^(?:target (?:triple|datalayout) = |define |declare |attributes #|@).*/gm;
const NAME = String.raw`@(?:"[^"]*"|[\w.$-]+)`;
const FUNCTION = new RegExp(String.raw`^(define|declare) ([^@]*)(${NAME})\(`);
const VARIABLE = new RegExp(
  String.raw`^(${NAME}) = [a-z_ ]*?(addrspace\(\d+\) )?(?:externally_initialized )?(?:global|constant) `,
);
const CONVENTION = /\b(?:amdgpu_\w+|spir_kernel|fastcc|coldcc) /;

/** The RUN lines and `mir-lsp:` comments that a user has put at the top. */
export function leadingCommands(text: LogText): string {
  const [first = ''] = text.pieces();
  const comments = LEADING_COMMENTS.exec(first.slice(0, LONGEST_LEAD))?.[1] ?? '';
  const lines = comments.split(/[\r\n]/).filter((line) => COMMAND_WORD.test(line));
  return detached(lines.map((line) => `${line}\n`).join(''));
}

/** A RUN line for the log's command, and a module with the names and attributes but no code. */
export function fileHeadOf(text: LogText, { module, commandLine = '' }: Compilation): string {
  const { triple, cpu, features } = targetFlags(commandLine);
  const flags = [triple && `-mtriple=${triple}`, `-mcpu=${cpu}`, features && `-mattr=${features}`];
  // Without a processor the command says nothing: the input's attributes may name one.
  const run = cpu === undefined ? '' : `# RUN: llc ${flags.filter(Boolean).join(' ')} %s\n`;
  if (module === undefined) return triple === undefined ? run : `${run}--- |\n  target triple = "${triple}"\n...\n`;

  const { start, end } = module;
  const half = LONGEST_MODULE / 2;
  const written =
    end - start <= LONGEST_MODULE
      ? text.slice(start, end)
      : `${text.slice(start, start + half)}\n${text.slice(end - half, end)}`;
  const lines = Array.from(written.matchAll(MODULE_LINE), ([line]) => `  ${withoutCode(line)}\n`);
  return `${run}--- |\n${lines.join('')}...\n`;
}

function withoutCode(line: string): string {
  if (line.startsWith('@')) {
    const [, name, space = ''] = VARIABLE.exec(line) ?? [];
    return name === undefined ? '' : `${name} = external ${space}global i8`;
  }
  const [, keyword, prefix = '', name] = FUNCTION.exec(line) ?? [];
  if (name === undefined) return /^(?:target|attributes) /.test(line) ? line : '';
  const attributes = / #\d+(?= |$)/.exec(line)?.[0] ?? '';
  const head = `${keyword} ${CONVENTION.exec(prefix)?.[0] ?? ''}void ${name}()${attributes}`;
  return keyword === 'define' ? `${head} { unreachable }` : head;
}

/** As llc, clang or its `-cc1` takes them. */
function targetFlags(commandLine: string): Partial<Record<'triple' | 'cpu' | 'features', string>> {
  const values = (flags: string): string[] =>
    Array.from(commandLine.matchAll(new RegExp(` --?(?:${flags})[= ]([\\w.,+-]+)`, 'g')), ([, value = '']) => value);
  const features = values('mattr|target-feature');
  if (commandLine.includes(' -mwavefrontsize64')) features.push('+wavefrontsize64');
  return {
    triple: values('mtriple|triple|target').at(-1),
    cpu: values('mcpu|target-cpu').at(-1),
    features: features.join(),
  };
}
