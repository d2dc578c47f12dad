import type { DeliveryFailure } from '../model/alarms/delivery.ts';
import { messageOf } from '../model/errors.ts';
import { SecretMask } from '../model/masking/secret-mask.ts';

const ANSWER_WITHIN_MS = 20_000;

/** Posts `body` as JSON, or with none, gets the URL. What it says of a failure never holds the URL's path. */
export async function callUrl(
  url: URL,
  body: object | undefined,
  signal: AbortSignal,
): Promise<DeliveryFailure | undefined> {
  const { default: axios } = await import('axios');
  const mask = new SecretMask([url.href, ...[url.pathname, url.search].filter((part) => part.length > 1)]);
  try {
    const { status, statusText, data } = await axios.request<string>({
      url: url.href,
      method: body ? 'POST' : 'GET',
      data: body,
      headers: { 'user-agent': 'Belfry' },
      responseType: 'text',
      maxRedirects: 0,
      maxContentLength: 1_000_000,
      timeout: ANSWER_WITHIN_MS,
      validateStatus: null,
      signal,
    });
    if (status >= 200 && status < 300) return undefined;
    const words = mask
      .hide(data)
      .replaceAll(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .slice(0, 300);
    return { step: 'message', error: `${status} ${mask.hide(statusText)}${words && `: ${words}`}` };
  } catch (error) {
    const { code = '' } = error as { code?: string };
    return {
      step: /ENOTFOUND|EAI_AGAIN/.test(code) ? 'find' : 'connect',
      error: mask.hide(messageOf(error) || code),
    };
  }
}
