/** What the log did not tell, for the comment at the top of the file. */
export class Omissions {
  private readonly items = new Set<string>();

  add(what: string): void {
    this.items.add(what);
  }

  comment(): string[] {
    return [
      '# The log does not tell:',
      ...[...this.items].map((item) => `#   - ${item}`),
      '# Where the input is at hand, `llc -stop-before` gives the exact state.',
    ];
  }
}
