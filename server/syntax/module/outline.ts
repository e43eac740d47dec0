// What MIR can refer to in the embedded IR module. Spans are relative to the module's document.
import type { Name, Span } from '../span';
import type { IrToken } from './scanner';

export interface IrModule {
  readonly triple: string | undefined;
  readonly dataLayout: string | undefined;
  /** Variables, aliases, ifuncs and functions, by name; unnamed ones by their written number. */
  readonly globals: ReadonlyMap<string, IrGlobal>;
  /** Definitions and declarations, keyed as `globals` is. */
  readonly functions: ReadonlyMap<string, IrFunction>;
  /** Each `!N = …` line. */
  readonly metadata: ReadonlyMap<number, Span>;
  /** The text of a `!N = …` line. */
  metadataText(id: number): string | undefined;
  /** What follows `%name = type`, by name. */
  readonly types: ReadonlyMap<string, readonly IrToken[]>;
}

export interface IrGlobal {
  readonly kind: 'variable' | 'alias' | 'function';
  readonly name: Name;
  readonly addressSpace: number;
}

export interface IrFunction {
  readonly name: Name;
  readonly defined: boolean;
  /** Such as `amdgpu_kernel`; empty for the default. */
  readonly callingConvention: string;
  /** Its own and its attribute groups'. An attribute without a value, such as `optnone`, maps to ''. */
  readonly attributes: ReadonlyMap<string, string>;
  /** What stands between its braces; empty for a declaration. */
  readonly bodyText: string;
  /** What `%ir.x` means. `numbered` counts slots as llc does, whatever numbers the IR writes. */
  value(name: string, numbered: boolean): IrValue | undefined;
  /** What `%ir-block.x` or a label's suffix means. A block without a label has an empty span. */
  block(name: string, numbered: boolean): Span | undefined;
  values(): readonly IrValue[];
}

export interface IrValue {
  /** Its name or slot number, at its definition. */
  readonly name: Name;
  /** `argument`, or the instruction's opcode, such as `alloca` or `getelementptr`. */
  readonly opcode: string;
  /** The argument's or instruction's text. */
  readonly text: string;
  /** Undefined where the outline cannot tell. */
  readonly isPointer: boolean | undefined;
  /** Of a pointer, where the outline can tell. */
  readonly addressSpace: number | undefined;
}
