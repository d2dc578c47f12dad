import type { CallOptions, Operations } from '../operations/table.ts';

/** Carries one call to the operation called `subject.name`, in this process or over IPC. */
export type Invoke = (name: string, input: unknown, options: CallOptions) => Promise<unknown>;

/** The operations as functions. `extras` are offered beside the subjects. */
export function createClient<Extras extends object = object>(
  invoke: Invoke,
  extras?: Extras,
): Operations & Extras {
  return madeOnDemand({ ...extras }, (subject) =>
    madeOnDemand(
      {},
      (name) =>
        (input?: unknown, options: CallOptions = {}) =>
          invoke(`${subject}.${name}`, input, options),
    ),
  ) as Operations & Extras;
}

/** Members are kept once made, so each has a stable identity. `await` and JSON must not see one as their hook. */
function madeOnDemand(members: object, make: (name: string) => unknown): object {
  return new Proxy(members, {
    get(target, name): unknown {
      if (typeof name === 'string' && !(name in target) && name !== 'then' && name !== 'toJSON') {
        Reflect.set(target, name, make(name));
      }
      return Reflect.get(target, name);
    },
  });
}
