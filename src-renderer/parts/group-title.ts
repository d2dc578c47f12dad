export function groupTitle(group: string): string {
  return group || 'No group';
}
