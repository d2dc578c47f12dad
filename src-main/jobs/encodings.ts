import { escapeXml } from '../model/escape-xml.ts';

/** Makes a value fit for the place where it lands. */
export type Encode = (value: string) => string;

export const escapeJson: Encode = (value) => JSON.stringify(value).slice(1, -1);

/** A value within a path stays one name: it cannot lead to another folder. */
export const pathPart: Encode = (value) => {
  if (/[/\\]/.test(value) || value === '..')
    throw new Error(`"${value}" cannot be used as part of a file name.`);
  return value;
};

export const urlPart: Encode = (value) => {
  if (value === '..') throw new Error('".." cannot be used as part of a URL.');
  return encodeURIComponent(value);
};

/** The encoding for values within a body of this media type. */
export function encodingFor(contentType: string): Encode | undefined {
  if (/json/i.test(contentType)) return escapeJson;
  if (/xml|html/i.test(contentType)) return escapeXml;
  return /x-www-form-urlencoded/i.test(contentType) ? encodeURIComponent : undefined;
}

export function guessedMediaType(body: string): string {
  if (/^\s*[{[]/.test(body)) return 'application/json';
  return `${/^\s*</.test(body) ? 'application/xml' : 'text/plain'}; charset=utf-8`;
}
