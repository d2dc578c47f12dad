/** A PostgreSQL URL as the parts of a form. */
export interface Address {
  host: string;
  port: string;
  database: string;
  user: string;
  /** '' is Belfry's default. */
  sslmode: string;
  sslrootcert: string;
  /** Whatever else the URL's query said, kept as it was. */
  rest: [string, string][];
}

export const NO_ADDRESS: Address = {
  host: '',
  port: '',
  database: '',
  user: '',
  sslmode: '',
  sslrootcert: '',
  rest: [],
};

const PARTS =
  /^postgres(?:ql)?:\/\/(?:([^:/?]*?)(?::([^/?]*))?@)?(\[[^\]]*\]|[^:/?@]*)(?::(\d*))?(?:\/([^?]*))?(?:\?(.*))?$/i;

/** Nothing if the text is not a PostgreSQL URL. */
export function addressOf(url: string): { address: Address; password: string } | undefined {
  const parts = PARTS.exec(url.trim());
  if (!parts) return undefined;
  try {
    const [user = '', password = '', host = '', port = '', database = ''] = parts
      .slice(1, 6)
      .map((part = '') => decodeURIComponent(part));
    const {
      sslmode = '',
      sslrootcert = '',
      password: inQuery,
      ...rest
    } = Object.fromEntries(new URLSearchParams(parts[6]));
    const address = {
      host: host.replace(/^\[|\]$/g, ''),
      port,
      database,
      user,
      sslmode,
      sslrootcert,
      rest: Object.entries(rest),
    };
    return { address, password: inQuery ?? password };
  } catch {
    return undefined;
  }
}

export function urlOf({ rest, ...typed }: Address): string {
  const part = (name: keyof typeof typed): string => encodeURIComponent(typed[name].trim());
  const isIpv6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(typed.host.trim());
  const host = isIpv6 ? `[${typed.host.trim()}]` : part('host');
  const tls = (['sslmode', 'sslrootcert'] as const).flatMap((name) =>
    part(name) ? [[name, typed[name].trim()]] : [],
  );
  const query = String(new URLSearchParams([...tls, ...rest]));
  return `postgres://${part('user') && `${part('user')}@`}${host}${part('port') && `:${part('port')}`}/${part('database')}${query && `?${query}`}`;
}
