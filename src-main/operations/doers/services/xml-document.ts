import { XMLBuilder } from 'fast-xml-parser';

/** An element: its name, its text or children, and any attributes. */
export type XmlElement = [name: string, content?: string | XmlElement[], attributes?: Record<string, string>];

export function xmlDocument(encoding: string, root: XmlElement): string {
  const options = { preserveOrder: true, format: true, suppressEmptyNode: true };
  const builder = new XMLBuilder({ ...options, ignoreAttributes: false, attributeNamePrefix: '' });
  return `<?xml version="1.0" encoding="${encoding}"?>\n${builder.build([node(root)]).trim()}\n`;
}

function node([name, content = [], attributes]: XmlElement): object {
  return {
    [name]: typeof content === 'string' ? [{ '#text': content }] : content.map(node),
    ':@': attributes,
  };
}
