export function countOfTasks(count: number): string {
  return `${count.toLocaleString('en')} ${count === 1 ? 'task' : 'tasks'}`;
}

export function groupTitle(group: string): string {
  return group || 'No group';
}
