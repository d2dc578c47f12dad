import { XMLParser, XMLValidator } from 'fast-xml-parser';
import * as z from 'zod';
import { BelfryError, messageOf } from '../model/errors.ts';
import { isKeyed, LONGEST_JOB_TEXT } from '../model/jobs/fields.ts';
import { checkInput, describeProblem, inputError } from '../model/parse.ts';
import { DEEPEST_NESTING, MOST_ENTRIES } from '../model/tasks/file-limits.ts';
import { checkCount, checkTaskCount, lineFinder, type SourceFile, textOf } from './source-file.ts';
import { type WindowsTask, windowsTaskSchema } from './windows-schema.ts';

export interface WindowsTaskInFile {
  /** `\Folder\Name`, if the file says. */
  path: string | undefined;
  line: number;
  task: WindowsTask;
}

const LISTS = /^(Task|Principal|\w+Trigger|Day|Week)$/;
/** Older exports name each task only in a comment above it. */
const NAME_COMMENT = /<!-- (\\[^<>\n]{1,500}) -->\s*$/;
const metadataSchema = z.object({ startIndex: z.number() });

/** The tasks in one export, a whole machine's, or several exports joined into one file. */
export function readWindowsXml(file: SourceFile): WindowsTaskInFile[] {
  // Joined exports repeat the declaration, and its encoding is often wrong.
  const text = `<Export>${textOf(file).replaceAll(/<\?xml [^<>\n]*\?>/g, '')}</Export>`;
  checkCount(text, { marks: /<(?!\/)|=/g, most: MOST_ENTRIES, of: 'elements and attributes' }, file.name);
  const elements = taskElements(text, file.name);
  checkTaskCount(elements.length, file.name);
  const lineAt = lineFinder(text);
  return elements.map((element) => {
    const metadata = Reflect.get(Object(element), XMLParser.getMetaDataSymbol() as symbol);
    const start = metadataSchema.safeParse(metadata).data?.startIndex ?? 0;
    const line = lineAt(start);
    const checked = checkInput(windowsTaskSchema, element);
    if (!checked.ok) {
      throw inputError(checked.problems, (problem) => {
        const tag = text.indexOf(`<${problem.path.findLast((key) => typeof key === 'string')}`, start);
        const isInTask = tag !== -1 && tag < text.indexOf('</Task>', start);
        const path = problem.path.filter((key) => key !== 0);
        return `${file.name}:${isInTask ? lineAt(tag) : line}: ${describeProblem({ ...problem, path })}`;
      });
    }
    const commented = NAME_COMMENT.exec(text.slice(Math.max(0, start - 600), start))?.[1];
    return { path: checked.value.RegistrationInfo?.URI || commented, line, task: checked.value };
  });
}

function taskElements(text: string, fileName: string): unknown[] {
  const refusal = (cause: string, line?: number): BelfryError =>
    new BelfryError('input', `${fileName}${line ? `:${line}` : ''}: ${cause}`);
  if (!/<(\w+:)?Task[\s>]/.test(text))
    throw refusal('This is not a Task Scheduler export: it has no <Task>.');
  if (text.includes('<!DOCTYPE')) throw refusal('A Task Scheduler export has no DOCTYPE, and this has one.');
  // The parser takes some thirty bytes for each character of the text that it is reading.
  for (const { 0: run, index } of text.matchAll(/[^<]+/g))
    if (run.length > LONGEST_JOB_TEXT) throw refusal('This text is over 1 MB.', lineFinder(text)(index));
  const verdict = XMLValidator.validate(text);
  if (verdict !== true) {
    const cause = verdict.err.msg.includes('Export')
      ? 'It ends before all its elements are closed.'
      : verdict.err.msg;
    throw refusal(`This is not well-formed XML. ${cause}`, verdict.err.line);
  }
  const parser = new XMLParser({
    removeNSPrefix: true,
    parseTagValue: false,
    htmlEntities: true,
    captureMetaData: true,
    maxNestedTags: DEEPEST_NESTING,
    // The order of actions matters, so all kinds of action go in one list.
    transformTagName: (name) => (/^(Exec|ComHandler|SendEmail|ShowMessage)$/.test(name) ? 'Action' : name),
    isArray: (name) => LISTS.test(name) || name === 'Action',
  });
  let root: unknown;
  try {
    root = parser.parse(text).Export;
  } catch (error) {
    throw refusal(`This cannot be read as XML. ${messageOf(error)}`);
  }
  const holders = isKeyed(root) ? [root, root.Tasks].flat().filter(isKeyed) : [];
  const elements = holders.flatMap((holder) => holder.Task ?? []);
  if (elements.length === 0)
    throw refusal('This is not a Task Scheduler export: its root is not <Task> or <Tasks>.');
  return elements;
}
