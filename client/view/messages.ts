// What the extension and the function view's page say to each other.
import type { FunctionView } from '../../shared/requests';

export type ToPage =
  | { readonly kind: 'function'; readonly uri: string | undefined; readonly view: FunctionView | null }
  | { readonly kind: 'cursor'; readonly line: number };

export type FromPage = { readonly kind: 'ready' } | { readonly kind: 'goTo'; readonly line: number };
