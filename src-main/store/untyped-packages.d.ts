declare module 'pgpass' {
  export default function pgpass(login: object, found: (password: string | undefined) => void): void;
}

declare module 'fs-native-extensions' {
  export function tryLock(descriptor: number, options?: { shared: boolean }): boolean;
}
