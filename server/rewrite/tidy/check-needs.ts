// What CHECK lines expect of the IR in llc's output.
import type { Directive } from '../../syntax/filecheck/directives';
import { checksOf, ownedChecks } from '../../syntax/filecheck/owners';
import type { FunctionDocument, SourceFile } from '../../syntax/tree';

const NUMBER = String.raw`(?:\d+|[{][{].*?[}][}]|\[\[.*?\]\])`;
const OF_THE_FUNCTION = new RegExp(
  [
    String.raw`%ir\b|!|\bbasealign\b|\bargumentInfo:|\bid: .*\bname: [^']`,
    String.raw`\b(?:from|into|on) (?!%(?:fixed-)?stack\.\d+[,)])`,
    String.raw`\b(?:bb|stack)\.${NUMBER}(?:\.| [(])`,
  ].join('|'),
);
/** llc numbers metadata afresh, through the whole module. */
const OF_THE_MODULE = new RegExp(
  String.raw`^(?:(?:define|declare|attributes|source_filename|target)\b|@\S+ =|--- [|])|!\d`,
);

/** A CHECK line that may match what the function has from its IR, such as `%ir.p` or a block's name. */
export function checkOfIr(file: SourceFile, document: FunctionDocument): Directive | undefined {
  return checksOf(file, document).find(({ directive }) => OF_THE_FUNCTION.test(directive.pattern))?.directive;
}

/** A CHECK line that rests on the module as a whole. With `kept`, the lines of other functions do not count. */
export function checkOfModule(file: SourceFile, kept?: FunctionDocument): Directive | undefined {
  const checks = kept === undefined ? ownedChecks(file) : checksOf(file, kept);
  return checks.find(({ directive }) => OF_THE_MODULE.test(directive.pattern))?.directive;
}
