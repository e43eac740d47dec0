// VS Code reads markup in places that take a plain string. Text from a file passes through here first.

/** A notification turns `[label](command:…)` into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

/** The status bar and quick picks turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$ (');
}
