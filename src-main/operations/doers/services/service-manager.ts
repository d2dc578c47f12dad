/** A Doer that the OS keeps running. */
export interface Service {
  name: string;
  /** The program, then its arguments. */
  command: string[];
  env: Record<string, string>;
  home: string;
  /** The OS user that it runs as. */
  user: string;
  /** Starts with the machine, rather than with the user's session. */
  system: boolean;
}

export interface ServiceFile {
  path: string;
  text: string;
  /** UTF-8 if left out. */
  encoding?: 'utf16le';
}

/** How one OS is told about a service. Each step is a program and its arguments. */
export interface ServiceManager {
  files(service: Service): ServiceFile[];
  install(service: Service): string[][];
  start(service: Service): string[][];
  /** Steps that make the Doer drain. With none, it is asked through the database. */
  stop(service: Service): string[][];
  uninstall(service: Service): string[][];
  /** Where the Doer's own messages go, and anything else that the user must know. */
  notes(service: Service): string[];
}
