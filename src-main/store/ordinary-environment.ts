const ORDINARY = new Set(
  `PATH HOME USER LOGNAME SHELL LANG LANGUAGE TZ TMPDIR TEMP TMP JAVA_HOME
   SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
   DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS
   SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT PSMODULEPATH OS COMPUTERNAME USERNAME USERDOMAIN USERPROFILE
   HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA ALLUSERSPROFILE PUBLIC PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86)
   PROGRAMW6432 COMMONPROGRAMFILES COMMONPROGRAMFILES(X86) NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE`.split(
    /\s+/,
  ),
);

/** These describe the session of the Doer's user, and would mislead a job that runs as another. */
export const SESSION_VARIABLES = [
  'TMPDIR',
  'TEMP',
  'TMP',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'XDG_RUNTIME_DIR',
  'DBUS_SESSION_BUS_ADDRESS',
];

/** The variables that a job inherits. It is a list of what may pass, so that no setting or password does. */
export function ordinaryEnvironment(): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const [name, value = ''] of Object.entries(process.env)) {
    if (ORDINARY.has(name.toUpperCase()) || name.startsWith('LC_')) kept[variableName(name)] = value;
  }
  return kept;
}

/** Windows ignores letter case, so a job's `Path` must replace the inherited `PATH`. */
export function variableName(name: string): string {
  return process.platform === 'win32' && ORDINARY.has(name.toUpperCase()) ? name.toUpperCase() : name;
}
