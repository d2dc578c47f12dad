/** The group that `name` is most likely meant for: one that differs only in letter case, where none is exact. */
export function meantGroup(name: string, groups: readonly string[]): string | undefined {
  if (groups.includes(name)) return undefined;
  return groups.find((group) => group.toLowerCase() === name.toLowerCase());
}

export function describeSecondGroup(name: string, meant: string): string {
  return `"${name}" is not the group "${meant}": letter case matters, so it makes a second one.`;
}
