// This runs in Node and in a browser.

const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

function member(vector, name) {
  if (`${name}_base64` in vector) return fromBase64(vector[`${name}_base64`]);
  return name in vector ? new TextEncoder().encode(vector[name]) : undefined;
}

function outcome(pith, vector) {
  const { view_bytes: viewBytes, depth, field_bytes: fieldBytes } = vector.limits ?? {};
  const options = { limits: { viewBytes, depth, fieldBytes }, digest: vector.digest, ...vector.expect };
  try {
    if (vector.texts) {
      const reader = new pith.ConversationReader(options);
      return vector.texts.map((text) => reader.read(text));
    }
    const dictionary = (vector.dictionaries_base64 ?? []).map((file) => new pith.Dictionary(fromBase64(file)));
    return pith.decodeBytes(member(vector, 'projection'), { ...options, dictionary, base: member(vector, 'base'), key: member(vector, 'key') });
  } catch (error) {
    return error instanceof pith.PithError ? error.code : String(error);
  }
}

/** Returns the names of the vectors that do not give what they should. */
export function failures(pith, vectors) {
  return vectors
    .filter((vector) => JSON.stringify(outcome(pith, vector)) !== JSON.stringify(vector.code ?? vector.results ?? member(vector, 'view')))
    .map(({ name }) => name);
}

/** Calls work near the end of the stack, and returns the code that it is refused with. */
export function onAFullStack(work) {
  // Arguments take their room on the stack whatever the optimiser does, which recursion does not.
  const withTaken = (slots, run) => Reflect.apply(() => run(), undefined, new Array(slots));
  const step = 5000;
  let slots = 0;
  try {
    for (;;) withTaken((slots += step), () => {});
  } catch {
    slots -= 3 * step;
  }
  try {
    withTaken(slots, work);
  } catch (error) {
    return error.code;
  }
  return undefined;
}
