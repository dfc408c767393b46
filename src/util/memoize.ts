/** Remembers each answer, `undefined` included. */
export function memoize<Key, Answer>(compute: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new Map<Key, { readonly answer: Answer }>();
  return (key) => {
    let known = answers.get(key);
    if (!known) answers.set(key, (known = { answer: compute(key) }));
    return known.answer;
  };
}

/**
 * A recursive function that works out each key once, for a graph with far more paths than vertices.
 * `step` asks `inner` about the parts of its key.
 */
export function recursive<Key, Answer>(
  step: (key: Key, inner: (part: Key) => Answer) => Answer,
): (key: Key) => Answer {
  const inner: (key: Key) => Answer = memoize((key: Key) => step(key, inner));
  return inner;
}

export function once<T>(compute: () => T): () => T {
  let result: { readonly value: T } | undefined;
  return () => (result ??= { value: compute() }).value;
}

/** As `memoize`, but an answer lasts no longer than its key. */
export function weakly<Key extends object, Answer>(
  compute: (key: Key) => Answer,
): (key: Key) => Answer {
  const answers = new WeakMap<Key, { readonly answer: Answer }>();
  return (key) => {
    let known = answers.get(key);
    if (!known) answers.set(key, (known = { answer: compute(key) }));
    return known.answer;
  };
}
