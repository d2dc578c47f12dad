/** `webhook:HOST:DIGEST`. The SQL function `is_url_secret` knows the same form. */
const URL_SECRET = /^webhook:(.*):([\da-f]{24})$/;

/** Whether this secret is a URL that was written out, and sealed under a name of Belfry's making. */
export function isUrlSecret(name: string): boolean {
  return URL_SECRET.test(name);
}

/** Such as `hooks.slack.com (3f9a1c)`, or nothing for any other secret. */
export function urlSecretLabel(name: string): string | undefined {
  const [, host, digest] = URL_SECRET.exec(name) ?? [];
  return digest && `${host} (${digest.slice(0, 6)})`;
}
