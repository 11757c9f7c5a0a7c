type Members = Record<string, unknown>;

/**
 * Returns `original` with the changes that turned its JSON, `before`, into `after`. Only what leads to a change
 * is copied, and `isCopied` also the top. So parsers and methods that an SDK has put on a request stay on it.
 */
export function patched(original: unknown, before: unknown, after: unknown, isCopied = false): unknown {
  if (typeof after !== 'object' || after === null) return before === after ? original : after;
  const own = (typeof (original as Members).toJSON === 'function' ? before : original) as Members;
  const changes = Object.keys(after)
    .map((key) => [key, patched(own[key], (before as Members)[key], (after as Members)[key])] as const)
    .filter(([key, value]) => !Object.is(value, own[key]));
  if (changes.length === 0 && !isCopied) return original;
  if (Array.isArray(own)) return Object.assign([...own], Object.fromEntries(changes));
  const members = { ...Object.getOwnPropertyDescriptors(own), ...Object.getOwnPropertyDescriptors(Object.fromEntries(changes)) };
  return Object.create(Object.getPrototypeOf(own) as object | null, members) as unknown;
}
