/** One argument of a desktop entry's `Exec` key, which is unescaped twice: as a string, then as a command line. */
function quoted(argument: string): string {
  const inQuotes = argument.replaceAll(/["`$\\]/g, '\\$&').replaceAll('%', '%%');
  return `"${inQuotes.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')}"`;
}

/** The file with which a Linux desktop starts `command` at login. */
export function autostartEntry(command: string[]): string {
  return `[Desktop Entry]
Type=Application
Name=Belfry
Comment=Starts scheduled tasks
Exec=${command.map(quoted).join(' ')}
Terminal=false
`;
}
