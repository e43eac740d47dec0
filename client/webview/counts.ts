import { counted } from '../../shared/counted';

/** Such as "20,000 instructions". */
export function largeCount(count: number, noun: string): string {
  return counted(count, noun, count.toLocaleString('en'));
}
