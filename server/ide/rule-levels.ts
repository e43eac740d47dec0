import type { RuleLevel } from '../../shared/settings';
import { indexAt, type Span } from '../syntax/span';
import type { SourceFile } from '../syntax/tree';
import { ALL_RULES, ruleDirectives } from '../target/context/directives';

interface Scope extends Span {
  readonly level: RuleLevel;
  /** The next wider one, or an earlier comment's for the same span. */
  readonly outer: Scope | undefined;
}

/** The levels that a file's comments give rules. Their scopes nest, and the narrowest wins. */
export class RuleLevels {
  /** By code, in the order of their starts. */
  private readonly scopes = new Map<string, { readonly starts: number[]; readonly list: Scope[] }>();

  constructor(file: SourceFile) {
    const directives = ruleDirectives(file).sort((a, b) => a.scope.start - b.scope.start);
    for (const { code, level, scope } of directives) {
      const { starts, list } = this.scopes.get(code) ?? { starts: [], list: [] };
      list.push({ start: scope.start, end: scope.end, level, outer: enclosing(list.at(-1), scope.start) });
      starts.push(scope.start);
      this.scopes.set(code, { starts, list });
    }
  }

  at(code: string, offset: number): RuleLevel | undefined {
    return this.scopes.size === 0 ? undefined : (this.levelOf(code, offset) ?? this.levelOf(ALL_RULES, offset));
  }

  /** Whether a comment gives the rule, by its own code, a level other than `off` somewhere in the span. */
  turnsOn(code: string, { start, end }: Span): boolean {
    const scopes = this.scopes.get(code)?.list;
    return scopes?.some((scope) => scope.level !== 'off' && scope.start < end && start < scope.end) === true;
  }

  private levelOf(code: string, offset: number): RuleLevel | undefined {
    const scopes = this.scopes.get(code);
    return scopes && enclosing(scopes.list[indexAt(scopes.starts, offset)], offset)?.level;
  }
}

function enclosing(innermost: Scope | undefined, offset: number): Scope | undefined {
  let scope = innermost;
  while (scope !== undefined && scope.end <= offset) scope = scope.outer;
  return scope;
}
