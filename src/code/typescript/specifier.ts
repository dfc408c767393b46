/** The package that a runtime's own spelling means: `npm:ai@5/rsc` is `ai/rsc`. */
export function plainSpecifier(written: string): string {
  const remote = /^(?:(?:npm|jsr):\/?|https:\/\/esm\.sh\/)(@?[^@?]+)(?:@[^/?]*)?([^?]*)/.exec(
    written,
  );
  return remote ? `${remote[1] ?? ''}${remote[2] ?? ''}` : written;
}
