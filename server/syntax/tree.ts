// The tree of a whole file. Spans inside a document are relative to that document, which does not know where it
// stands: an edit elsewhere keeps the very same object, and with it every result cached for it.
import type { Statement, SyntaxProblem } from './body/nodes';
import type { IrModule } from './module/outline';
import type { Name, Span } from './span';

export interface SourceFile {
  readonly text: string;
  /** Their texts add up to the file's. */
  readonly documents: readonly Document[];
  /** The offset of each document. */
  readonly starts: readonly number[];
}

export type Document = TriviaDocument | ModuleDocument | FunctionDocument;

interface DocumentBase {
  /** From its `---` or first line up to the next document. */
  readonly text: string;
  /** Faults of the YAML container. Those of a body are on its statements. */
  readonly problems: readonly SyntaxProblem[];
  /** The lines that hold a keyword of lit or `mir-lsp:`, from the `#` or `;` before it if there is one. */
  readonly commands: readonly Name[];
}

/** Comments, blank lines and markers alone, or text that is no MIR. */
export interface TriviaDocument extends DocumentBase {
  readonly kind: 'trivia';
  /** Set on a `split-file` separator: what follows, up to the next one, is a file of this name. */
  readonly partName: string | undefined;
}

export interface ModuleDocument extends DocumentBase {
  readonly kind: 'module';
  /** Where the IR stands, without the YAML around it. */
  readonly content: Span;
  readonly outline: IrModule;
}

/**
 * A `mir` function has a YAML header. A `dump` is a whole function as llc logs it, without its module. A `snippet` is
 * any other run of lines: pasted, cut short, or taken out of a function.
 */
export type FunctionForm = 'mir' | 'dump' | 'snippet';

export interface FunctionDocument extends DocumentBase {
  readonly kind: 'function';
  readonly form: FunctionForm;
  readonly name: Name | undefined;
  /** The top-level keys in written order, `body` and repeated ones too. */
  readonly header: YamlMapping;
  readonly body: Body;
}

export interface Body extends Span {
  readonly statements: readonly Statement[];
  /** The offset of each statement in the document. */
  readonly starts: readonly number[];
}

export type YamlNode = YamlScalar | YamlMapping | YamlSequence | YamlUnreadable;

/** The span includes any quotes. A key without a value has an empty plain scalar. */
export interface YamlScalar extends Span {
  readonly kind: 'scalar';
  /** Decoded; empty for the `body` block, whose content is `FunctionDocument.body`. */
  readonly text: string;
  readonly style: 'plain' | 'single' | 'double' | 'block';
}

export interface YamlEntry {
  readonly key: Name;
  readonly value: YamlNode;
}

export interface YamlMapping extends Span {
  readonly kind: 'mapping';
  readonly flow: boolean;
  readonly entries: readonly YamlEntry[];
}

interface YamlSequence extends Span {
  readonly kind: 'sequence';
  readonly flow: boolean;
  readonly items: readonly YamlNode[];
}

/** A value with a fault that the document's `problems` already hold. */
interface YamlUnreadable extends Span {
  readonly kind: 'unreadable';
}
